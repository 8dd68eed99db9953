# Rehearses a Slurm sweep on this machine. It starts every job at once, so keep the sweep small.
defaults:
  - submitit_local

timeout_min: 720
