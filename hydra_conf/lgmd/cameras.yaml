# @package _global_
# The same scenes at other sizes and rates, and with repeated frames.
defaults:
  - override /experiment: cameras

experiment:
  count: 3
  heights: [480]
  rates: [15, 24, 60, 120]
  repeats: [2, 3]

quick:
  - experiment.count=1
  - experiment.kinds=[dark]
  - experiment.rates=[15]
