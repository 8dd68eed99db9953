"""The default's second stage: run the levels from coarse to fine, gathering evidence of motion."""

import numpy as np

from .compile import entry, inner
from .field import CHANNELS, CONTRAST, DOWN, RIGHT, SHARPNESS, match, parents, pool
from .lanes import WINDOW
from .planes import HEIGHT, WIDTH
from .slowest import prefer_slow
from .windows import Level, Planes, corner, place_of, responses

MIN_REACH_PX = 18  # The top level searches this far, or a quarter of the shorter side if more.
MIN_SPEED_PX = 0.2  # Anything slower counts as still.
PROVEN_SPEED_PX = 0.27  # A change of light can pass for anything slower.
WITNESS_LEVELS = 3  # The finest levels, whose units may prove that a cell moves.

# By depth; the last holds for all deeper levels.
_SEARCH_RADII = (0, 4, 6)
_SPACINGS = (WINDOW, WINDOW, WINDOW // 2)

# Frames are related if the mean sharpness of some level exceeds this. Chance gives about 0.15.
_RELATED = 0.36
# To prove motion, a cell's preferred units must lead its null ones by so many deviations and by
# this share of what changed, and its bowl must be this sharp.
_DEVIATIONS, _EXPLAINED, SHARP = 5.5, 0.45, 0.45

# The grids of an ``evidence`` array. A proof of 1 or more meets all three demands above.
CHANGED, PREFERRED, NULL, PROOF = range(4)


@inner
def _examine(
    level: Level,
    slowest: float,
    spacing: int,
    field: np.ndarray,
    above: np.ndarray,
    above_spacing: int,
    evidence: np.ndarray,
) -> None:
    """Count each cell's units, and keep its own proof or that of the cell ``above``."""
    for row in range(evidence.shape[1]):
        y = corner(row, spacing, level.height)
        near_row = parents(row, spacing, above_spacing, above.shape[1])[0] - 1
        for column in range(evidence.shape[2]):
            x = corner(column, spacing, level.width)
            down, right = field[DOWN, row + 1, column + 1], field[RIGHT, row + 1, column + 1]
            changed, preferred, null = responses(level, y, x, down, right)
            proof = 0.0
            if changed and down * down + right * right > slowest * slowest:
                needed = max(_DEVIATIONS * np.sqrt(changed + 20), _EXPLAINED * (changed - null))
                proof = field[SHARPNESS, row + 1, column + 1] / SHARP
                if preferred - null < needed:
                    proof = min(proof, (preferred - null) / needed)
                near = parents(column, spacing, above_spacing, above.shape[2])[0] - 1
                proof = max(proof, above[PROOF, near_row, near])
            evidence[CHANGED, row, column], evidence[PREFERRED, row, column] = changed, preferred
            evidence[NULL, row, column], evidence[PROOF, row, column] = null, proof


@inner
def _mean_sharpness(field: np.ndarray) -> float:
    sharpness, contrast = 0.0, 1.0
    for row in range(1, field.shape[1] - 1):
        for column in range(1, field.shape[2] - 1):
            sharpness += field[SHARPNESS, row, column] * field[CONTRAST, row, column]
            contrast += field[CONTRAST, row, column]
    return sharpness / contrast


@entry
def find_field(
    planes: Planes, levels: np.ndarray, finest_spacing: int
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The finest level's field and evidence, and whether the frames show the same scene."""
    top = len(levels) - 1
    reach = max(MIN_REACH_PX, min(levels[0, HEIGHT], levels[0, WIDTH]) // 4)
    above, above_spacing = np.zeros((CHANNELS, 3, 3), np.float32), WINDOW
    evidence = np.zeros((4, 1, 1), np.float32)
    related = False
    for depth in range(top, -1, -1):
        level = Level(*planes, *place_of(levels, depth))
        spacing = max(_SPACINGS[min(depth, 2)] if depth else 1, finest_spacing >> depth)
        rows, columns = -(-level.height // spacing), -(-level.width // spacing)
        field = np.zeros((CHANNELS, rows + 2, columns + 2), np.float32)
        between = np.zeros((CHANNELS, rows + 2, columns + 2), np.float32)
        radius = -(-reach >> top) if depth == top else _SEARCH_RADII[min(depth, 2)]
        match(level, spacing, above, above_spacing, radius, depth == top, field)
        pool(field, between)
        pool(between, field)
        if depth == 0:
            prefer_slow(level, spacing, field)
        related = related or _mean_sharpness(field) > _RELATED
        if depth < WITNESS_LEVELS:
            inherited, evidence = evidence, np.zeros((4, rows, columns), np.float32)
            slowest = PROVEN_SPEED_PX / (1 << depth)
            _examine(level, slowest, spacing, field, inherited, above_spacing, evidence)
        above, above_spacing = field, spacing
    return above, evidence, related
