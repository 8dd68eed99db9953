# @package _global_
# The drivers that need no training.
defaults:
  - override /experiment: score

experiment:
  seeds: 250
  results: ${hydra:sweep.dir}/../results

hydra:
  sweeper:
    params:
      experiment.checkpoint: goal-only,reflex

quick:
  - experiment.seeds=2
