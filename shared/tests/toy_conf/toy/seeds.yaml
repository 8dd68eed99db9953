# @package _global_
defaults:
  - override /experiment: draw

experiment:
  count: 3

hydra:
  sweeper:
    params:
      experiment.seed: 0,1,2

summary:
  _target_: toy_app.total

quick:
  - experiment.seed=0,1
