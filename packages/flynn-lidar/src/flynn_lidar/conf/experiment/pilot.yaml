# A short training run, scored on held-out layouts, for choosing a learning rate.
_target_: flynn_lidar.experiments.pilot
name: gru
connectome: null
learning_rate: 1e-3
samples: 32000
held_out: 32
