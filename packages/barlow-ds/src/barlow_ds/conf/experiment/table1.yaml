_target_: barlow_ds.experiments.table1.table1
levels: [0, 50, 100, 150, 200, 300]
cnn: []  # [clean, noisy] trains both networks; that needs barlow-ds[cnn].
pairs: 17800
epochs: 30
seed: 0
