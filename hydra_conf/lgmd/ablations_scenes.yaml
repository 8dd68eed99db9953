# @package _global_
# Each part removed in turn, on generated scenes.
defaults:
  - override /experiment: scenes

experiment:
  count: 8
  detectors:
    - paper
    - default
    - paper-square-lattice
    - paper-no-vote
    - paper-no-lateral
    - paper-no-self
    - paper-no-ffi
    - default-no-evenness
    - default-no-habituation
    - default-no-aim

quick:
  - experiment.count=1
  - experiment.kinds=[dark,pan]
