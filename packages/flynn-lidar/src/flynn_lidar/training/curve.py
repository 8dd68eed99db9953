"""The learning curve that is saved beside a checkpoint."""

from pathlib import Path

from .._shared.tables import read_csv


def curve_path(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.stem}-curve.csv")


def read_curve(checkpoint: Path) -> list[dict[str, float | None]]:
    """A row a round; none if the file is absent, as it is for drivers that were not trained."""
    path = curve_path(checkpoint)
    rows = read_csv(path) if path.exists() else []
    return [{column: row.number(column) for column in row} for row in rows]
