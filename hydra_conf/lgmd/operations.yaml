# @package _global_
# Arithmetic for one frame.
defaults:
  - override /experiment: operations

quick: []
