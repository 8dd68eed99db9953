"""What flynn-lidar's benchmarks run on: FlyWire and the reference policy, or toys under --quick."""

from benchmarks import harness

REFERENCE = harness.ROOT / "benchmarks/results/flynn/flynn-lidar.safetensors"


def policy_and_graph():
    """The arguments of `Driver.load` and `load_subject`."""
    return (None, None) if harness.QUICK else (REFERENCE, harness.data("flywire"))
