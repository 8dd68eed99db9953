# State geometry of a network that has learned nothing.
_target_: flynn_lidar.experiments.untrained
connectome: ???  # A folder of Codex tables, or null for the generated graph.
seed: 0
seeds: 100
results: null
