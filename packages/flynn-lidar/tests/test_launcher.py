import json
import logging
import os
import subprocess
import sys
from pathlib import Path

import torch

from flynn_lidar.experiments import pilot


def pilot_with_flags(**settings):
    # cuDNN's module cannot be pickled, which breaks launchers that send a job's globals.
    torch.backends.cudnn.deterministic = True
    logging.getLogger(__name__).info("training")
    return pilot(**settings)


def test_training_gives_the_same_rows_across_processes(tmp_path):
    sweep = (
        "-m flynn_lidar experiment --json -m experiment=pilot experiment.samples=640 "
        "experiment.held_out=0 experiment.learning_rate=0.001,0.01 "
        "experiment._target_=test_launcher.pilot_with_flags"
    )
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "OMP_NUM_THREADS": "1"}

    def rows(launcher):
        command = [sys.executable, *sweep.split(), f"hydra/launcher={launcher}"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=env))["rows"]

    first, second = rows("basic")
    assert first["loss"] != second["loss"]
    assert rows("joblib") == [first, second]
