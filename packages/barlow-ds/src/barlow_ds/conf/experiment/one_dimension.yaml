_target_: barlow_ds.experiments.examples.one_dimension
receptors: 9
spot: 1  # Its length, in receptors.
