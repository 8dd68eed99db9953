_target_: locust_lgmd.experiments.dynamics.dynamics
l_over_v_s: [0.01, 0.02, 0.03, 0.05, 0.07, 0.09, 0.12]
fps: 30.0
