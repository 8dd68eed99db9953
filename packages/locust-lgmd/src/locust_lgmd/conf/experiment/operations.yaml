_target_: locust_lgmd.experiments.operations.operations
height: 720
width: 1280
