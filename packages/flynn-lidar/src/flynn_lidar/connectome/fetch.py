"""Downloading FlyWire's public tables (Codex, FAFB release 783)."""

import sys
from collections.abc import Mapping
from pathlib import Path

import pooch

from .._shared.errors import InputError

BASE_URL = "https://storage.googleapis.com/flywire-data/codex/data/fafb/783/"
LICENCE = """\
FlyWire's data is licensed CC BY-NC 4.0 (https://creativecommons.org/licenses/by-nc/4.0/): credit
it, and do not use it commercially. Cite Dorkenwald et al. 2024 (doi:10.1038/s41586-024-07558-y),
Schlegel et al. 2024 (doi:10.1038/s41586-024-07686-5), Eckstein et al. 2024 and Matsliah et al.
2024."""

CONNECTIONS = {"princeton": "connections_princeton.csv.gz", "buhmann": "connections.csv.gz"}
_SHA256 = """
445f996bf6c4b1803b9ba186189138a3061ff8623aa94c0abcf38af30a5bd48b connections_princeton.csv.gz
d49dd692e59e153aa3c83f5257bfc0eff51247b86d7bb183386c6d1622c70fc9 connections.csv.gz
e946b552f4056dfc977707be0674609832c3f64332a22d69dc0d9615e7aae663 classification.csv.gz
8aba246d71dc40361677493629972ce3883048c3d02010adc42bda22962a1a2d consolidated_cell_types.csv.gz
bdf4ce7f62cc63493d53eefad3816ff2dfd08b190e97b35a492e0e453df2f0f6 column_assignment.csv.gz
"""
CHECKSUMS = {name: digest for digest, name in map(str.split, _SHA256.strip().splitlines())}
_TIMEOUT_S = 20


def fetch(
    folder: Path,
    table: str = "princeton",
    base_url: str | None = None,
    checksums: Mapping[str, str] = CHECKSUMS,
) -> Path:
    """Download into ``folder`` what it lacks. A file appears only once its checksum is right."""
    base_url = (base_url or BASE_URL).rstrip("/") + "/"
    other_tables = set(CONNECTIONS.values()) - {CONNECTIONS[table]}
    names = [name for name in checksums if name not in other_tables]
    for name in names:
        # pooch would replace it, and it may be the user's own work.
        if (folder / name).exists() and pooch.file_hash(str(folder / name)) != checksums[name]:
            raise InputError(
                f"{folder / name} is not the public file; move it, or use another folder"
            )
    store = pooch.create(folder, base_url, registry=dict(checksums))
    download = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_S)
    for name in names:
        try:
            store.fetch(name, downloader=download)
        except (OSError, ValueError) as error:  # ValueError is pooch's wrong checksum.
            missing = ", ".join(each for each in names if not (folder / each).exists())
            cause = _cause(error)
            raise InputError(
                f"could not get {name} ({cause}). Download {missing} from {base_url} and put "
                f"them in {folder}"
            ) from error
    return folder


def _cause(error: OSError | ValueError) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code}"
    if "SHA256" in str(error):
        return "its checksum is wrong"
    return getattr(error, "strerror", None) or type(error).__name__
