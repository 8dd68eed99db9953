# @package _global_
# Figure 2: a spot moves the preferred way, then the null way.
defaults:
  - override /experiment: one_dimension

hydra:
  sweeper:
    params:
      experiment.spot: 1,3

quick:
  - experiment.spot=1
