# @package _global_
# Table 1: both rules and both CNNs, under static and redrawn noise.
defaults:
  - override /experiment: table1

experiment:
  cnn: [clean, noisy]

hydra:
  sweeper:
    params:
      experiment.seed: 0

quick:
  - experiment.pairs=400
  - experiment.epochs=1
  - experiment.levels=[0,300]
