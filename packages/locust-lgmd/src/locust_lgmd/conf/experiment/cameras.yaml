_target_: locust_lgmd.experiments.generated.cameras
detector: default
kinds: null
count: 1
seed: 2
heights: [480]
rates: [15, 60]
repeats: [2]
