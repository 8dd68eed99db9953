"""The default's first stage: has something in a two-tone frame moved by exactly one pixel?

The units watch five planes: the dots, and pairs of touching dots in four orientations. Noise seldom
makes the same pair twice, so a vote from a pair weighs more. Only vetoed units can show that
anything moved. Where most dots flicker, plain coincidences also vote, as they tell neighbouring
directions apart better; elsewhere they would count the still background.
"""

from typing import Any

import numpy as np

from .bits import INSIDE, MASKS, behind, here, margin, new_streams, pack_pair
from .compile import entry, inlined, inner
from .lanes import PIXELS, WORDS, ones, store, total
from .tally import CONFIDENCE, OPEN, STEPS, answer

PLANES = 5
BEFORE, AFTER = MASKS, MASKS + PLANES
PAIR_WEIGHT = 2
MIN_SURPRISE = 6.0  # Log-likelihood ratio against chance; see `_surprise`.
_PAIRS_PER_STRAY = 4  # Beside a still shape, one stray dot makes this many pairs at once.

_LOW = 0xFFFFFFFF  # Two counts share a word, to halve the sums across lanes.


@inlined
def _met(streams: np.ndarray, plane: int, word: int, down: int, right: int, width: int) -> Any:
    """Coincidence units: ``after(x) and before(x - d)``."""
    delayed = behind(streams, BEFORE + plane, word, down, right, width)
    return here(streams, AFTER + plane, word) & delayed


@inlined
def _units(streams: np.ndarray, plane: int, word: int, direction: int, width: int) -> Any:
    """ON units, ``after(x) and before(x - d) and not before(x)``, and their OFF twins.

    An OFF unit is the same backward in time. No pixel can fire both.
    """
    down, right = STEPS[direction]
    was, now = here(streams, BEFORE + plane, word), here(streams, AFTER + plane, word)
    on = _met(streams, plane, word, down, right, width) & ~was
    off = was & behind(streams, AFTER + plane, word, -down, -right, width) & ~now
    return on | off


@inner
def _fill_planes(
    streams: np.ndarray, width: int, size: int
) -> tuple[int, int, tuple[float, float]]:
    """Make the rarer tone the lit one and add the pair planes.

    Returns what changed and what stood still (each packed as in `_count`), and how many dots and
    pairs a direction explains by chance.
    """
    start, stop, words = margin(width), streams.shape[1] - margin(width), streams.shape[1]
    lit = 0
    for word in range(start, stop, WORDS):
        lit += total(ones(here(streams, BEFORE, word)) + ones(here(streams, AFTER, word)))
    for frame in (BEFORE, AFTER):
        if lit > size:
            for word in range(start, stop, WORDS):
                flipped = here(streams, frame, word) ^ here(streams, INSIDE, word)
                store(streams, frame * words + word, flipped)
        for side in range(PLANES - 1):
            down, right = STEPS[side]
            for word in range(start, stop, WORDS):
                beside = behind(streams, frame, word, down, right, width)
                store(
                    streams, (frame + 1 + side) * words + word, here(streams, frame, word) & beside
                )

    changes = stills = dots = pairs = 0
    for plane in range(PLANES):
        counts, still = 0, 0
        for word in range(start, stop, WORDS):
            was, now = here(streams, BEFORE + plane, word), here(streams, AFTER + plane, word)
            counts += total(ones(was) + (ones(now) << 32))
            still += total(ones(was & now))
        old, new = counts & _LOW, counts >> 32
        changes += (old + new - 2 * still) << (32 if plane else 0)
        stills += still << (32 if plane else 0)
        meetings = (new - still) * old + (old - still) * new
        dots, pairs = (dots, pairs + meetings) if plane else (meetings, pairs)
    return changes, stills, (dots / size, pairs / size)


@inlined
def _count(streams: np.ndarray, direction: int, width: int) -> tuple[int, int]:
    """The vetoed units that fire, and the coincidences.

    Each count has the dots in the low half of a word and the pairs in the high half.
    """
    down, right = STEPS[direction]
    vetoed = met = 0
    for word in range(margin(width), streams.shape[1] - margin(width), WORDS):
        units = ones(_units(streams, 0, word, direction, width))
        meetings = ones(_met(streams, 0, word, down, right, width))
        for plane in range(1, PLANES):
            units = units + (ones(_units(streams, plane, word, direction, width)) << 32)
            meetings = meetings + (ones(_met(streams, plane, word, down, right, width)) << 32)
        vetoed, met = vetoed + total(units), met + total(meetings)
    return vetoed, met


@inlined
def _flickers(changes: int, stills: int) -> bool:
    return changes & _LOW > stills & _LOW


@inlined
def _weight(both: int) -> int:
    return (both & _LOW) + PAIR_WEIGHT * (both >> 32)


@inlined
def _surprise(count: int, chance: float) -> float:
    """Poisson log-likelihood ratio. A dot that moves fires two units, so both are halved."""
    return (count * np.log(count / chance) - count + chance) / 2 if count > chance else 0.0


@inner
def _overlap(streams: np.ndarray, down: int, right: int, width: int) -> int:
    """The coincidences of `_count`, for a step of any length up to `bits.REACH`."""
    count = 0
    for word in range(margin(width), streams.shape[1] - margin(width), WORDS):
        met = ones(_met(streams, 0, word, down, right, width))
        for plane in range(1, PLANES):
            met = met + (ones(_met(streams, plane, word, down, right, width)) << 32)
        count += total(met)
    return count


@inner
def _is_convincing(
    streams: np.ndarray,
    width: int,
    counts: np.ndarray,
    best: int,
    still_pairs: int,
    chance: tuple[float, float],
) -> bool:
    """Whether the best direction beats chance, and no adjoining two-pixel step fits better."""
    down, right = STEPS[best]
    overlap = _overlap(streams, down, right, width)
    # Shapes and flicker excite every direction, which the null side shows.
    null = 2 * counts[best ^ 4] + counts[(best + 3) & 7] + counts[(best + 5) & 7]
    dots = _surprise(counts[best] & _LOW, max(chance[0], (null & _LOW) / 4))
    pairs = _surprise(counts[best] >> 32, max(chance[1], (null >> 32) / 4))
    if still_pairs > overlap >> 32:
        pairs /= _PAIRS_PER_STRAY
    if dots + pairs < MIN_SURPRISE:
        return False
    for turn in range(-2, 3):
        dy, dx = down + STEPS[(best + turn) & 7][0], right + STEPS[(best + turn) & 7][1]
        is_long = max(abs(dy), abs(dx)) == 2
        if is_long and _weight(_overlap(streams, dy, dx, width)) > _weight(overlap):
            return False
    return True


@entry
def scan(before: np.ndarray, after: np.ndarray, votes: np.ndarray, answers: np.ndarray) -> int:
    """Answer for the pairs that a one-pixel step explains, and return how many are left `OPEN`."""
    height, width = before.shape[1:]
    streams, tail = new_streams(height, width, 2 * PLANES), np.zeros(PIXELS, np.uint8)
    counts = np.zeros(8, np.int64)
    left = 0
    for pair in range(len(before)):
        if pack_pair(before, after, pair, streams, BEFORE, AFTER, tail):
            changes, stills, chance = _fill_planes(streams, width, height * width)
            best = most = 0
            for direction in range(8):
                counts[direction], met = _count(streams, direction, width)
                weight = _weight(counts[direction] + met * _flickers(changes, stills))
                votes[pair, direction] = weight
                best, most = (direction, weight) if weight > most else (best, most)
            explains_all = counts[best] & _LOW == changes & _LOW
            if changes and (
                explains_all or _is_convincing(streams, width, counts, best, stills >> 32, chance)
            ):
                answer(votes, answers, pair, 1.0)
                if answers[CONFIDENCE, pair]:
                    answers[CONFIDENCE, pair] = _weight(counts[best]) / _weight(changes)
                continue
        answers[CONFIDENCE, pair] = OPEN
        left += 1
    return left


@entry
def fired(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The units that fire in one two-tone pair: a stream for each direction and vote."""
    height, width = before.shape[1:]
    streams, tail = new_streams(height, width, 2 * PLANES), np.zeros(PIXELS, np.uint8)
    pack_pair(before, after, 0, streams, BEFORE, AFTER, tail)
    changes, stills, _ = _fill_planes(streams, width, height * width)
    words = streams.shape[1]
    voters = 1 + PAIR_WEIGHT * (PLANES - 1)
    units = np.zeros((8, 2 * voters, words), np.uint64)
    for direction in range(8):
        down, right = STEPS[direction]
        for voter in range(voters):
            plane = (voter + PAIR_WEIGHT - 1) // PAIR_WEIGHT
            for word in range(margin(width), words - margin(width), WORDS):
                at = 2 * (direction * voters + voter) * words + word
                store(units, at, _units(streams, plane, word, direction, width))
                if _flickers(changes, stills):
                    store(units, at + words, _met(streams, plane, word, down, right, width))
    return units
