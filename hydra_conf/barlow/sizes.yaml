# @package _global_
# Section 3: the 17,800 pairs, by object size.
defaults:
  - override /experiment: sizes

hydra:
  sweeper:
    params:
      experiment.seed: 0

quick:
  - experiment.pairs=320
