# @package _global_
# Not in the paper: shifted photographs, under noise and a change of brightness.
defaults:
  - override /experiment: photographs

hydra:
  sweeper:
    params:
      experiment.noise: 0,5,10,20
      experiment.gain: 1,0.7

quick:
  - experiment.noise=5
  - experiment.gain=0.7
  - experiment.side_px=64
  - experiment.distances_px=[0.5,8]
