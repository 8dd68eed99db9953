"""One figure style. Importing this loads Matplotlib, but never pyplot, so no display is needed."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from .errors import InputError
from .files import PathLike, atomic_path

# Okabe and Ito's palette, which stays distinct under the common colour blindnesses.
BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#666666"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, GREY, "#000000")

_STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
}
_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")


def new_figure(
    rows: int = 1, columns: int = 1, *, size_in: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """Return a figure and its axes, like ``pyplot.subplots``, which ``options`` go to."""
    with matplotlib.rc_context(_STYLE):
        size_in = size_in or (2.5 + 3.5 * columns, 1.2 + 2.6 * rows)
        figure = Figure(figsize=size_in, layout="constrained")
        return figure, figure.subplots(rows, columns, **options)


def plain(text: object) -> str:
    """Escape a user's text, such as a file name, so that Matplotlib does not read it as maths."""
    return str(text).replace("$", r"\$")


def check_figure_path(path: PathLike) -> None:
    """Refuse a name that `save_figure` would, before the work that the figure needs."""
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot write {path}: a figure's name ends in {', '.join(_SUFFIXES)}")


def save_figure(figure: Figure, path: PathLike, *, dpi: int = 130) -> Path:
    """Write a figure atomically, in the format that the suffix names, and return its path."""
    check_figure_path(path)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=dpi)
    return Path(path)
