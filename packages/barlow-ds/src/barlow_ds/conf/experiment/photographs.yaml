_target_: barlow_ds.experiments.photographs.photographs
# The default's constants were chosen on other photographs.
names: [camera, coffee, gravel, ihc, motorcycle_left, rocket]
distances_px: [0.5, 1, 2, 4, 8, 16]
side_px: 256
noise: 0  # Deviation, in grey levels.
gain: 1  # Of the second frame.
seed: 0
