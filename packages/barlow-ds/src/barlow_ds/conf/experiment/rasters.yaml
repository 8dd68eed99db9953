_target_: barlow_ds.experiments.examples.rasters
preset: paper
dots: 200
seed: 0
