# @package _global_
# Both teachers on the paper's 500 seeds.
defaults:
  - override /experiment: score

experiment:
  cells: full
  seeds: 500
  results: ${hydra:sweep.dir}/../results

hydra:
  sweeper:
    params:
      experiment.checkpoint: teacher,vfh-teacher

quick:
  - experiment.seeds=2
