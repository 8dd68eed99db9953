# A short training run, scored on held-out layouts, for choosing a learning rate.
_target_: flynn_lidar.experiments.pilot
name: gru
connectome: null
learning_rate: 1e-3
samples: 32000
rounds: 1  # The loss is the last one's.
held_out: 32
