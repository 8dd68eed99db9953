"""barlow-ds's benchmarks. They share the slow references with its tests."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "packages/barlow-ds/tests"))
