_target_: locust_lgmd.experiments.laboratory.bubbles
settings: {}  # Change any, as in +experiment.settings.theta=0.5
square_frame: 25
bar_frame: 90
