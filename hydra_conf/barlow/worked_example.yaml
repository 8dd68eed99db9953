# @package _global_
# Figure 4: the 7-shaped pattern.
defaults:
  - override /experiment: worked_example

hydra:
  sweeper:
    params:
      experiment.preset: paper,default

quick:
  - experiment.preset=paper
