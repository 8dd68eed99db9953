defaults:
  - experiment: ???
  - _self_
