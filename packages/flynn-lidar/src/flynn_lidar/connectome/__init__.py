"""Wiring as data: FlyWire's tables, generated graphs and control graphs."""
