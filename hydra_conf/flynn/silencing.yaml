# @package _global_
# A causal check on the FLYNN-LiDAR that `models` trained: hold a group of cells at rest.
defaults:
  - override /experiment: score

after: [models]

experiment:
  checkpoint: ${experiment.results}/checkpoints/flynn-lidar-default-0.safetensors
  connectome: ${oc.env:REFLEXES_DATA}/flywire
  cells: silencing
  seeds: 100
  results: ${hydra:sweep.dir}/../results

hydra:
  sweeper:
    params:
      experiment.silence: BM_Vib,visual_projection,central,optic:left,optic:right

quick:
  - experiment.connectome=null
  - experiment.silence=BM_Vib
  - experiment.seeds=2
