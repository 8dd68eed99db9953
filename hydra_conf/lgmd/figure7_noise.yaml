# @package _global_
# Gaussian noise.
defaults:
  - override /experiment: noise

hydra:
  sweeper:
    params:
      experiment.detector: paper,paper-no-vote,default

quick:
  - experiment.detector=paper
  - experiment.sigmas=[0,30]
