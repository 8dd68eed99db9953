# @package _global_
# Short runs that choose the baselines' learning rates in `models`. They never see the paper's seeds.
# Short runs favour high rates: settle a close choice with experiment.samples=500000 experiment.rounds=4.
defaults:
  - override /experiment: pilot

hydra:
  sweeper:
    params:
      experiment.name: gru,mobilenet,efficientnet
      experiment.learning_rate: 3e-4,1e-3,3e-3,1e-2

quick:
  - experiment.name=gru
  - experiment.learning_rate=1e-3
  - experiment.samples=320
  - experiment.held_out=1
