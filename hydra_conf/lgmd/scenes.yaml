# @package _global_
# Generated scenes over photographs. No design choice saw seed 1.
defaults:
  - override /experiment: scenes

experiment:
  count: 40

quick:
  - experiment.count=1
  - experiment.kinds=[dark,recede]
