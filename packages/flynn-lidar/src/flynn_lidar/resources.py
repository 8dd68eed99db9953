"""Claiming what a job needs: its output's name, a device, and threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import torch

from ._shared.errors import InputError


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keep other processes from working on the same output. A kill frees it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = path.with_name(f".{path.name}.lock")
    try:
        held = filelock.FileLock(lock, timeout=0).acquire()
    except filelock.Timeout:
        raise InputError(f"another process is writing {path}") from None
    try:
        with held:
            yield
    finally:
        lock.unlink(missing_ok=True)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch to the calling thread."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def find_device(name: str) -> torch.device:
    """``cpu``, ``cuda`` or ``cuda:N``."""
    kind, _, number = name.partition(":")
    if name == "cpu":
        return torch.device(name)
    if kind != "cuda" or not (number or "0").isdecimal():
        raise InputError(f"the device must be cpu, cuda or cuda:N, not {name!r}")
    if int(number or 0) >= torch.cuda.device_count():
        raise InputError(f"torch finds no device {name} on this machine")
    return torch.device(name)
