"""Arithmetic for one frame, counted from the equations and the kernels' loops."""

from pathlib import Path

from .._shared import plots
from .._shared.frames.pixels import check_size
from .._shared.ops import Tally
from ..kernels.expansion import REACHES
from ..kernels.memory import MEANS
from ..looming import PASSES, grid_shape
from ..paper import Paper
from .detectors import Rows


def paper_tally(height: int, width: int, as_printed: bool) -> Tally:
    """As printed, W_s is a second convolution and the 11x11 vote is not split into two passes."""
    cells = Paper.rows * Paper.columns
    both = 2 * cells
    return (
        Tally()
        .add("sampling", add=height * width, mac=cells)
        .add("photoreceptors", add=2 * cells, mac=9 * cells)
        .add("on and off", mac=both, compare=both, add=both)
        .add("excitation", mac=9 * both)
        .add("lateral inhibition", mac=25 * both)
        .add("self-inhibition", add=both, compare=both // 9, mac=(26 if as_printed else 1) * both)
        .add("summation", mac=2 * both, compare=both)
        .add("vote", mac=(121 if as_printed else 22) * both, compare=both, add=cells)
    )


def default_tally(height: int, width: int) -> Tally:
    """The counts for each cell, detector and unit are rounded; a division counts as a MAC."""
    rows, columns = grid_shape(height, width)
    tally = Tally().add("sampling", mac=(height + rows) * width + (width + columns) * rows)
    for level, passes in enumerate(reversed(PASSES)):
        cells = (rows >> level) * (columns >> level)
        tally.add("contrast", add=18 * cells, mac=6 * cells)
        tally.add("motion", add=passes * 15 * cells, mac=passes * 20 * cells)
    detectors, blocks = rows * columns // 4, rows * columns // 16
    units = blocks * len(REACHES)
    tally.add("expansion", mac=35 * detectors + 80 * units)
    tally.add("expansion", add=16 * (detectors + 2 * max(REACHES) * blocks + 2 * units))
    return tally.add("memory", mac=(4 * MEANS + 20) * units, add=4 * MEANS * units)


def operations(out: Path, height: int, width: int) -> Rows:
    """Operations by stage and in total, with the energy of the multiply-accumulates alone."""
    check_size(height, width)
    tallies = {
        "paper, as printed": paper_tally(height, width, as_printed=True),
        "paper": paper_tally(height, width, as_printed=False),
        "default": default_tally(height, width),
    }
    figure, panels = plots.new_figure(1, len(tallies), size_in=(11, 3), sharex=True)
    rows: Rows = []
    for (name, tally), axes in zip(tallies.items(), panels, strict=True):
        rows += [{"detector": name} | row for row in tally.rows()]
        totals = {"mac": tally.macs, "total": tally.total(), "energy_mj": tally.energy_mj()}
        rows.append({"detector": name, "stage": "all"} | totals)
        axes.barh(list(tally.stages), [stage.total() / 1e6 for stage in tally.stages.values()])
        axes.set(title=name, xlabel="million operations")
        axes.invert_yaxis()
    plots.save_figure(figure, out / "operations.png")
    return rows
