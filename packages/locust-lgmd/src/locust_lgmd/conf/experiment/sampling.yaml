_target_: locust_lgmd.experiments.sampling.sampling
photos: null  # All twelve, or a list such as [camera, coffee].
