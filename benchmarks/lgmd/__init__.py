"""Benchmarks of locust-lgmd."""
