# @package _global_
# Bubble maps of the paper's layers.
defaults:
  - override /experiment: bubbles

quick: []
