# @package _global_
# The membrane trace, and peak time against l/|v|.
defaults:
  - override /experiment: dynamics

quick:
  - experiment.fps=40
  - experiment.l_over_v_s=[0.03,0.06,0.12]
