"""The paper's tables and figures, and the default's checks, as targets for Hydra.

Each takes its folder ``out`` and its parameters, writes its figures there, and returns rows.
"""
