# @package _global_
# Both presets and the baselines on real clips. The flow baseline needs locust-lgmd[flow].
defaults:
  - override /experiment: real_clips

experiment:
  manifest: ${oc.env:REFLEXES_DATA}/video/manifest.csv

hydra:
  sweeper:
    params:
      experiment.detector: default,paper,lgmd1,lgmd2,flow

summary:
  _target_: locust_lgmd.experiments.real_clips.plot_real_clips

quick:
  - experiment.detector=default
