# @package _global_
# The control for Figures 7 and 8: the same state geometry before any learning.
defaults:
  - override /experiment: untrained

experiment:
  connectome: ${oc.env:REFLEXES_DATA}/flywire
  results: ${hydra:sweep.dir}/../results

quick:
  - experiment.connectome=null
  - experiment.seeds=2
