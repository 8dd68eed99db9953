import os
import signal
from pathlib import Path

import pytest
from codex_tables import write_tables
from hypothesis import settings

from flynn_lidar import generate_connectome, load_subject

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLYNN_LIDAR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def graph():
    return generate_connectome()


@pytest.fixture(scope="session")
def bundled():
    return load_subject()


@pytest.fixture
def tables(graph, tmp_path):
    return write_tables(graph, tmp_path / "Größe 视频")


@pytest.fixture(scope="session")
def flywire():
    folder = Path(os.environ.get("REFLEXES_DATA", "nowhere"), "flywire")
    if not folder.is_dir():
        pytest.skip("needs FlyWire's tables under REFLEXES_DATA")
    return folder
