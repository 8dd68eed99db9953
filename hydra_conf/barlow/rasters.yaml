# @package _global_
# Figures 5 to 7: the activity of the eight neuron types.
defaults:
  - override /experiment: rasters

hydra:
  sweeper:
    params:
      experiment.preset: paper,default

quick:
  - experiment.preset=paper
