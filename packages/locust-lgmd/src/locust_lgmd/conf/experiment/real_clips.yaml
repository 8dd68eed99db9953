_target_: locust_lgmd.experiments.real_clips.real_clips
manifest: null  # The CSV table of labelled clips.
detector: default
settings: {}
alike_fps: null
