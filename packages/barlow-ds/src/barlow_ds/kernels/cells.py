"""Which cells of the finest level move, and what their units vote for.

A ``flow`` is ``(2, rows, columns)`` pixels down and right, NaN in cells not known to move.
"""

import numpy as np

from .compile import entry, inner
from .field import DOWN, RIGHT, SHARPNESS
from .lanes import WINDOW, WINDOW_ROWS, ones_by_pixel, store
from .motion import CHANGED, MIN_SPEED_PX, NULL, PREFERRED, PROOF, PROVEN_SPEED_PX, SHARP
from .tally import ANGLE, CONFIDENCE, SPEED, answer, heading, winner
from .wide import wide_field
from .windows import Level, Planes, corner, place_of, responses, units, whole_step

_LIKELY = 0.5  # Once one cell is proven to move, this much proof is enough for the others.
_CERTAIN = 5.0  # The proof needed where the frames as a whole seem unrelated.
# Shares of the changing cells that are proven to move. Above the first (and unless more are proven
# still) the whole scene is taken to move. Below the second, the wide-field cell is asked.
_SCENE_SHARE, _CLEAR_SHARE = 0.08, 0.33
_WIDE_DEVIATIONS = 5.5
_FEW, _FEW_SHARE = 4, 0.02  # Compression or a change of light can fake this many moving cells.


@inner
def _census(
    field: np.ndarray, evidence: np.ndarray, least_proof: float
) -> tuple[int, int, int, float, float]:
    """The numbers of moving, still and changing cells, and the mean motion of the sharpest."""
    proven = still = changing = 0
    mean_down, mean_right, weights = 0.0, 0.0, 1e-9
    for row in range(evidence.shape[1]):
        for column in range(evidence.shape[2]):
            down, right = field[DOWN, row + 1, column + 1], field[RIGHT, row + 1, column + 1]
            sharpness = field[SHARPNESS, row + 1, column + 1]
            proven += evidence[PROOF, row, column] >= least_proof
            # A faint cell's speed is less exact, and a blank one has none.
            is_faint = evidence[CHANGED, row, column] > 0 and evidence[PROOF, row, column] < _LIKELY
            slowest = MIN_SPEED_PX if sharpness > SHARP else 2 * MIN_SPEED_PX * is_faint
            still += down * down + right * right < slowest * slowest
            changing += evidence[CHANGED, row, column] > 0
            mean_down += sharpness**2 * down
            mean_right += sharpness**2 * right
            weights += sharpness**2
    return proven, still, changing, mean_down / weights, mean_right / weights


@entry
def moving_cells(
    planes: Planes,
    levels: np.ndarray,
    spacing: int,
    field: np.ndarray,
    evidence: np.ndarray,
    related: bool,
) -> tuple[np.ndarray, bool, bool]:
    """The flow, whether the wide-field cell fired, and whether too few cells move to be sure of.

    Cells that move only by hearsay lose their counts in ``evidence``, and so their votes.
    """
    _, rows, columns = evidence.shape
    least_proof = 1.0 if related else _CERTAIN
    proven, still, changing, wide_down, wide_right = _census(field, evidence, least_proof)
    is_wide = False
    if related and proven < _CLEAR_SHARE * changing:
        wide_down, wide_right, lead = wide_field(planes, levels, wide_down, wide_right)
        is_wide = lead > _WIDE_DEVIATIONS and wide_down**2 + wide_right**2 > PROVEN_SPEED_PX**2
    is_scene = is_wide or (related and proven > max(still, _SCENE_SHARE * changing))

    level = Level(*planes, *place_of(levels, 0))
    flow = np.zeros((2, rows, columns), np.float32)
    for row in range(rows):
        for column in range(columns):
            down, right = field[DOWN, row + 1, column + 1], field[RIGHT, row + 1, column + 1]
            votes = proven > 0 and evidence[PROOF, row, column] > _LIKELY * least_proof
            if is_wide and (
                (down - wide_down) ** 2 + (right - wide_right) ** 2 < 1
                or (not votes and field[SHARPNESS, row + 1, column + 1] < SHARP)
            ):
                votes, down, right = True, wide_down, wide_right
                y, x = corner(row, spacing, level.height), corner(column, spacing, level.width)
                _, preferred, null = responses(level, y, x, down, right)
                evidence[PREFERRED, row, column], evidence[NULL, row, column] = preferred, null
            # A blank cell goes with its neighbours only where most of the picture changes.
            is_live = evidence[CHANGED, row, column] > 0 or 2 * changing > rows * columns
            moves = is_live and (votes or is_scene) and down**2 + right**2 > MIN_SPEED_PX**2
            flow[0, row, column] = down if moves else np.nan
            flow[1, row, column] = right if moves else np.nan
            if not (votes and moves):
                evidence[CHANGED, row, column] = evidence[NULL, row, column] = 0
                evidence[PREFERRED, row, column] = 0
    few = min(_FEW + _FEW_SHARE * changing, _CLEAR_SHARE * changing)
    return flow, is_wide, proven < max(few, 1)


@entry
def vote(
    flow: np.ndarray, field: np.ndarray, evidence: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Add up the preferred units by direction: the ``votes`` and ``answers`` of one pair."""
    votes, answers = np.zeros((1, 8), np.int64), np.zeros((4, 1))
    explained, change = 0.0, 1e-9
    for row in range(flow.shape[1]):
        for column in range(flow.shape[2]):
            preferred, null = evidence[PREFERRED, row, column], evidence[NULL, row, column]
            votes[0, heading(flow[0, row, column], flow[1, row, column])] += int(preferred)
            explained += preferred - null
            change += evidence[CHANGED, row, column] - null
    answer(votes, answers, 0, np.nan)
    best = winner(votes, 0)
    if best < 0:
        return votes, answers

    # The finer angle and the speed come from the cells within one direction of the winner.
    down = right = speed = weights = 0.0
    for row in range(flow.shape[1]):
        for column in range(flow.shape[2]):
            v, u = flow[0, row, column], flow[1, row, column]
            preferred = evidence[PREFERRED, row, column]
            if preferred and (heading(v, u) - best + 1) & 7 <= 2:
                weight = preferred * (min(field[SHARPNESS, row + 1, column + 1], 1) ** 2 + 1e-3)
                length = np.sqrt(v * v + u * u)
                down, right = down + weight * v / length, right + weight * u / length
                speed, weights = speed + weight * length, weights + weight
    turn_deg = (np.degrees(np.arctan2(-down, right)) - 45 * best + 180) % 360 - 180
    answers[ANGLE, 0] = (360 + 45 * best + min(max(turn_deg, -22.5), 22.5)) % 360
    answers[SPEED, 0] = speed / weights
    answers[CONFIDENCE, 0] *= max(explained / change, 0.0)
    return votes, answers


@entry
def fired(
    planes: Planes, levels: np.ndarray, spacing: int, flow: np.ndarray, evidence: np.ndarray
) -> np.ndarray:
    """The units behind the votes, counted by direction and pixel."""
    level = Level(*planes, *place_of(levels, 0))
    counts = np.zeros((8, level.height, level.width), np.uint8)
    window = np.zeros((WINDOW, WINDOW), np.uint8)
    for row in range(flow.shape[1]):
        for column in range(flow.shape[2]):
            if not evidence[PREFERRED, row, column]:
                continue
            y, x = corner(row, spacing, level.height), corner(column, spacing, level.width)
            down, right = flow[0, row, column], flow[1, row, column]
            dy, dx = whole_step(down, right)
            store(window, 0, ones_by_pixel(units(level, y, x, dy, dx)))
            direction = heading(down, right)
            for line, offset in enumerate(WINDOW_ROWS):
                for pixel in range(min(WINDOW, level.width) if offset < level.height else 0):
                    counts[direction, y + offset, x + pixel] += window[line, pixel]
    return counts
