import hashlib
import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

# Numba's cache misses edits to the files that a kernel calls into, so key it on all of them.
_kernels = sorted((Path(find_spec("barlow_ds").origin).parent / "kernels").glob("*.py"))
_digest = hashlib.sha256(b"".join(path.read_bytes() for path in _kernels)).hexdigest()[:16]
os.environ.setdefault("NUMBA_CACHE_DIR", f"{tempfile.gettempdir()}/barlow-ds-tests-{_digest}")

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def rng():
    import numpy as np

    return np.random.default_rng(11)


@pytest.fixture(scope="session")
def texture():
    import numpy as np

    from barlow_ds._shared.stimuli.shifts import pebbles

    return pebbles(np.random.default_rng(12), 320, 8)


@pytest.fixture
def flow_data():
    folder = Path(os.environ.get("REFLEXES_DATA", ""), "flow")
    if "REFLEXES_DATA" not in os.environ or not folder.is_dir():
        pytest.skip("REFLEXES_DATA does not name a folder with the Middlebury pairs in flow/")
    return folder


@pytest.fixture
def command(capsys):
    """Run the command in this process, giving its status, stdout and stderr."""
    from barlow_ds.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
