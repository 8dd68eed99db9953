# @package _global_
# The membrane trace, and peak time against l/|v|.
defaults:
  - override /experiment: dynamics

hydra:
  sweeper:
    params:
      experiment.fps: 30,120

quick:
  - experiment.fps=30
  - experiment.l_over_v_s=[0.03,0.06,0.12]
