# @package _global_
# The paper's five models under its own recipe and nominal budget. This wants a cluster.
defaults:
  - override /experiment: model

experiment:
  preset: paper
  cells: paper
  connectome: ${oc.env:REFLEXES_DATA}/flywire
  results: ${hydra:sweep.dir}/results

hydra:
  sweeper:
    params:
      experiment.name: flynn-lidar,flynn,small-world,efficientnet,mobilenet

quick:
  - experiment.name=small-world
  - experiment.connectome=null
  - experiment.recipe.first_episodes=2
  - experiment.recipe.later_episodes=1
  - experiment.recipe.updates=1
  - experiment.recipe.batch=32
  - experiment.cells=full
  - experiment.seeds=2
  - experiment.held_out=0
