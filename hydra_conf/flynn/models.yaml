# @package _global_
# The paper's five models and the trained controls. Tables I and II and Figures 2 to 8 all come from
# these runs' episodes, through `flynn-lidar report`. Pick runs with run=NAME,NAME.
defaults:
  - override /experiment: model

run: flynn-lidar
samples: 500000

recipes:
  default: {samples: "${samples}", rounds: 4}
  cnn: {samples: "${samples}", rounds: 4, learning_rate: 3e-3}  # See learning_rates.yaml.
  paper: {first_episodes: 500, later_episodes: 100, updates: 100, batch: 32}
  whole: {first_episodes: 500, later_episodes: 100, updates: 100}  # The paper's Table III.

runs:
  flynn-lidar: {name: flynn-lidar, preset: default, seed: 0, cells: paper}
  flynn: {name: flynn, preset: default, seed: 0, cells: paper}
  small-world: {name: small-world, preset: default, seed: 0, cells: paper}
  efficientnet: {name: efficientnet, preset: default, recipe: cnn, seed: 0, cells: paper}
  mobilenet: {name: mobilenet, preset: default, recipe: cnn, seed: 0, cells: paper}
  shuffled: {name: shuffled, preset: default, seed: 0, cells: lidar-on}
  gru: {name: gru, preset: default, seed: 0, cells: lidar-on}
  seed-1: {name: flynn-lidar, preset: default, seed: 1, cells: lidar-on}
  seed-2: {name: flynn-lidar, preset: default, seed: 2, cells: lidar-on}
  paper-recipe: {name: flynn-lidar, preset: paper, seed: 0, cells: lidar-on}
  paper-batch:
    {name: flynn-lidar, preset: paper, recipe: whole, seed: 0, cells: paper, run: flynn-lidar-paper-128}

experiment:
  name: ${runs.${run}.name}
  preset: ${runs.${run}.preset}
  seed: ${runs.${run}.seed}
  cells: ${runs.${run}.cells}
  recipe: ${recipes.${oc.select:runs.${run}.recipe,${experiment.preset}}}
  run: ${oc.select:runs.${run}.run,null}
  connectome: ${oc.env:REFLEXES_DATA}/flywire
  results: ${hydra:sweep.dir}/../results

hydra:
  sweeper:
    params:
      run: flynn-lidar,flynn,small-world,efficientnet,mobilenet,shuffled,gru,seed-1,seed-2,paper-recipe,paper-batch

quick:
  - run=flynn-lidar,gru
  - samples=640
  - experiment.connectome=null
  - experiment.seeds=2
  - experiment.held_out=0
