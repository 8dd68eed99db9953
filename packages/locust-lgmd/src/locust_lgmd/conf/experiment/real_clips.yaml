_target_: locust_lgmd.experiments.real_clips.real_clips
manifest: ???
detector: default
settings: {}
alike_fps: null
