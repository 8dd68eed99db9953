"""What a graph offers a policy: its sensory cells, and where its eyes look."""

from typing import Any

import numpy as np

from .._shared.files import PathLike
from .._shared.plots import BLUE, RED, new_figure, plain, save_figure
from ..connectome.graph import LEFT, RIGHT, SIDES, Connectome
from ..policies.retina import fit_columns


def census(graph: Connectome) -> list[dict[str, Any]]:
    roles = {
        "vision (L1-L3 with columns)": graph.lamina(),
        "LiDAR (BM_Vib)": graph.whiskers(),
        "goal (JO-C, JO-E)": graph.wind(subtypes=True),
        "touch (head bristles)": graph.bristles(),
        "commands (descending)": graph.descending(),
    }
    return [
        {
            "role": role,
            **dict(zip(SIDES, np.bincount(graph.side[cells], minlength=3).tolist(), strict=True)),
        }
        for role, cells in roles.items()
    ]


def draw_retinas(graph: Connectome, path: PathLike) -> None:
    """Each eye's columns where they sample its picture, marking those that lack a lamina cell."""
    eye, place, of_cell = fit_columns(graph)
    whole = np.bincount(of_cell) >= 3
    figure, axes = new_figure(1, 2, size_in=(8, 5.2), sharey=True)
    for side, ax in zip((LEFT, RIGHT), axes, strict=True):
        for kept, colour, label in ((whole, BLUE, "L1, L2 and L3"), (~whole, RED, "fewer")):
            ax.scatter(*place[kept & (eye == side)].T, s=14, c=colour, marker="h", label=label)
        ax.set(title=f"{SIDES[side]} eye: {(eye == side).sum()} columns", aspect="equal")
        ax.set(xlabel="across the picture", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    axes[0].set_ylabel("up the picture")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle(plain(graph.name))
    save_figure(figure, path)
