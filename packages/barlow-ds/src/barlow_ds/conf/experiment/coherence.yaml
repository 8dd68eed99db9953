_target_: barlow_ds.experiments.curves.coherence
percents: [0, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100]
dots: 200
pairs: 2000
seed: 0
