import json
import os
import signal
from pathlib import Path

import pytest
from footage import approach, write_video
from hypothesis import settings

from locust_lgmd.cli import main

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "approach.mp4", approach())


@pytest.fixture
def real_clips():
    folder = Path(os.environ.get("REFLEXES_DATA", "nowhere"), "video")
    if not folder.is_dir():
        pytest.skip("REFLEXES_DATA does not name a folder with the real clips")
    return folder


@pytest.fixture
def report(capsys):
    """Run the command with --json, check its status, and return what it printed."""

    def run(*arguments, status=0):
        assert main([*map(str, arguments), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail with one line, and return that line."""

    def run(*arguments):
        assert main(list(map(str, arguments))) == 1
        out, err = capsys.readouterr()
        assert not out
        assert len(err.splitlines()) == 1
        return err

    return run
