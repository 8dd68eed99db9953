# @package _global_
# Real clips, all given one size and one stutter first.
defaults:
  - override /experiment: real_clips

experiment:
  manifest: ${oc.env:REFLEXES_DATA}/video/manifest.csv

hydra:
  sweeper:
    params:
      experiment.alike_fps: 15,10

quick:
  - experiment.alike_fps=15
