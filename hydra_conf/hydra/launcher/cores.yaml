# One job for each core. joblib's workers are spawned, and each gets cores / n_jobs threads for
# OpenMP, BLAS, Numba and video decoding.
defaults:
  - joblib

n_jobs: -1
batch_size: 1
