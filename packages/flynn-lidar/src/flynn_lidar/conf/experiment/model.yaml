# Train one model, then evaluate it.
_target_: flynn_lidar.experiments.model
name: flynn-lidar  # Or flynn, small-world, shuffled, efficientnet, mobilenet, gru.
preset: default
seed: 0
connectome: ???  # A folder of Codex tables, or null for the generated graph.
recipe:  # null keeps the preset's own value.
  batch: null
  learning_rate: null
  samples: null  # These two are the default preset's,
  rounds: null
  first_episodes: null  # and these three the paper's.
  later_episodes: null
  updates: null
cells: lidar-on  # Or paper, reference, silencing, full.
seeds: 500  # At most this many in a cell.
held_out: 32
device: cpu
run: null  # Its name among the results; by default, NAME-PRESET-SEED.
results: null  # A folder that runs share; by default, the job's own.
