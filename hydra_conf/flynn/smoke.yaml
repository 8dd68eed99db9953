# @package _global_
# The bundled policy under the faults of the reference table. It needs no data.
defaults:
  - override /experiment: score

experiment:
  cells: reference
  seeds: 500
  results: ${hydra:sweep.dir}/../results

quick:
  - experiment.seeds=2
