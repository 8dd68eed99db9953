# @package _global_
# Figure 7 as a curve: random dots at every coherence.
defaults:
  - override /experiment: coherence

hydra:
  sweeper:
    params:
      experiment.dots: 50,200

quick:
  - experiment.dots=200
  - experiment.pairs=50
  - experiment.percents=[5,30]
