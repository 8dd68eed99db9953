# @package _global_
# Looming against translation.
defaults:
  - override /experiment: selectivity

hydra:
  sweeper:
    params:
      experiment.detector: paper,default,lgmd1

quick:
  - experiment.detector=paper
