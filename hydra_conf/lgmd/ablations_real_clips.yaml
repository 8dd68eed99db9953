# @package _global_
# Each part removed in turn, on real clips.
defaults:
  - override /experiment: real_clips

experiment:
  manifest: ${oc.env:REFLEXES_DATA}/video/manifest.csv

hydra:
  sweeper:
    params:
      experiment.detector: >-
        paper-square-lattice,paper-no-vote,paper-no-lateral,paper-no-self,paper-no-ffi,
        default-no-evenness,default-no-habituation,default-no-aim

summary:
  _target_: locust_lgmd.experiments.real_clips.plot_real_clips

quick:
  - experiment.detector=paper-no-vote
