# One Slurm array task for each job. Add your site's settings on the command line, such as
# hydra.launcher.partition=cpu.
defaults:
  - submitit_slurm

timeout_min: 720
cpus_per_task: 2
mem_gb: 10
array_parallelism: 64
setup:
  - export OMP_NUM_THREADS=${hydra.launcher.cpus_per_task}
  - export NUMBA_NUM_THREADS=${hydra.launcher.cpus_per_task}
