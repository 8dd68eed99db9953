# Evaluate a checkpoint, or bundled, teacher, vfh-teacher, goal-only or reflex.
_target_: flynn_lidar.experiments.score
checkpoint: bundled
connectome: null
silence: null  # A cell type, class or side.
cells: lidar-on  # Or paper, reference, silencing, full.
seeds: 50  # At most this many in a cell.
run: null  # Its name among the results; by default, the checkpoint's.
results: null
