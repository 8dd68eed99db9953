_target_: barlow_ds.experiments.examples.worked_example
preset: paper
