_target_: toy_app.draw
seed: 0
count: 2
data: null
