_target_: barlow_ds.experiments.curves.sizes
pairs: 17800
seed: 0
