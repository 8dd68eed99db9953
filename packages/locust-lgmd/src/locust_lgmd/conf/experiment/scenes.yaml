_target_: locust_lgmd.experiments.generated.scenes
detectors: [default, paper]
settings: {}
kinds: null  # All fourteen, or a list such as [dark, pan].
count: 3
seed: 1
