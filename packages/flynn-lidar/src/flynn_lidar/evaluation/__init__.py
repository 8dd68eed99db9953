"""Scoring policies, and turning the scores into tables and figures."""
