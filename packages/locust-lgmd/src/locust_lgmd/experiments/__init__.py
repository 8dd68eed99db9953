"""The paper's experiments, and ours. Each takes its folder and parameters, and returns rows."""
