"""Loading a folder of tables, through a cache of the joined graph."""

import hashlib
import logging
import os
import zipfile
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np
import platformdirs
from scipy import sparse

from .._shared.files import PathLike, atomic_path
from .codex import find_tables, read_connectome
from .graph import Connectome

log = logging.getLogger(__name__)

# Raise this whenever the same tables would give another graph, if only in its order.
CACHE_VERSION = 1
_ARRAYS = [field.name for field in fields(Connectome) if field.name not in ("name", "synapses")]


def cache_folder() -> Path:
    return Path(os.environ.get("FLYNN_LIDAR_CACHE") or platformdirs.user_cache_dir("flynn-lidar"))


def load_connectome(source: PathLike) -> Connectome:
    """Read Codex's tables from a folder, or from around one of its ``connections*`` tables."""
    tables = find_tables(Path(source))
    # Keyed by content, so an edited table can never meet a stale graph.
    digest = hashlib.sha256(tables["connections"].name.encode())
    for _, path in sorted(tables.items()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    cached = cache_folder() / f"graph-v{CACHE_VERSION}-{digest.hexdigest()[:24]}.npz"
    try:
        graph, notes = _read_cached(cached)
    except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile):
        graph, notes = read_connectome(tables)
        with suppress(OSError):  # With nowhere to write, each load reads the tables.
            _write_cached(cached, graph, notes)
    for note in notes:
        log.warning(note)
    return graph


def _write_cached(path: Path, graph: Connectome, notes: list[str]) -> None:
    matrix = graph.synapses
    with atomic_path(path) as scratch:
        np.savez(
            scratch,
            name=graph.name,
            notes=np.array(notes, str),
            data=matrix.data,
            indices=matrix.indices.astype(np.int32),
            indptr=matrix.indptr.astype(np.int32),
            **{name: getattr(graph, name) for name in _ARRAYS},
        )


def _read_cached(path: Path) -> tuple[Connectome, list[str]]:
    with path.open("rb") as file, np.load(file) as saved:
        arrays = {name: saved[name] for name in _ARRAYS}
        size = len(arrays["root_id"])
        parts = saved["data"], saved["indices"], saved["indptr"]
        synapses = sparse.csr_array(parts, shape=(size, size))
        graph = Connectome(name=str(saved["name"]), synapses=synapses, **arrays)
        return graph, saved["notes"].tolist()
