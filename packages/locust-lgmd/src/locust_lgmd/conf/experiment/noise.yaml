_target_: locust_lgmd.experiments.laboratory.noise
detector: paper
settings: {}  # Change any, as in +experiment.settings.theta=0.5
sigmas: [0, 2, 5, 15, 50]
