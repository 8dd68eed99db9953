_target_: locust_lgmd.experiments.laboratory.selectivity
detector: paper
settings: {}  # Change any, as in +experiment.settings.theta=0.5
l_over_v_s: [0.03, 0.1, 0.2]
bar_speeds: [0.25, 0.5, 1.0]  # Pictures a second.
