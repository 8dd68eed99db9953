# @package _global_
# Hexagonal, bilinear and Gaussian sampling.
defaults:
  - override /experiment: sampling

quick:
  - experiment.photos=[coins]
