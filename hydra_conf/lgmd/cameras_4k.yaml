# @package _global_
# A few of the same scenes at 4K, which is slow to draw.
defaults:
  - override /experiment: cameras

experiment:
  kinds: [dark, textured, off-centre, recede, translate, pan]
  heights: [2160]
  rates: []
  repeats: []

quick:
  - experiment.kinds=[dark]
  - experiment.heights=[120]
