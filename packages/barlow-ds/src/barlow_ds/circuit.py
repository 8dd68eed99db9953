"""The stages that a pair of frames goes through, each run only if it is needed."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple, cast

import numpy as np

from .inputs import check_same_size, read_only, spread
from .kernels import bits, cells, dots, paper
from .kernels.change import keep_near, measure
from .kernels.lanes import WINDOW
from .kernels.motion import PREFERRED, find_field
from .kernels.planes import contrast_planes, layout
from .kernels.tally import DIRECTION, answer_one
from .kernels.windows import Planes

DENSE_PIXELS = 1_000_000  # In a larger frame, one full-size window in four gives enough votes.
_QUORUM = 64  # One window in sixteen is enough, if so many of them vote.

# The scan of two-tone frames, by preset.
SCANS = {"default": dots, "paper": paper}


class Retina:
    """A frame from `inputs.frame_bytes`, and its contrast planes once a stage has needed them."""

    def __init__(self, pixels: np.ndarray) -> None:
        self.pixels = pixels
        self.planes: np.ndarray | None = None


class Sighting(NamedTuple):
    """One pass from coarse to fine."""

    planes: Planes
    flow: np.ndarray
    evidence: np.ndarray
    votes: np.ndarray
    answers: np.ndarray
    is_related: bool
    is_wide: bool
    is_doubtful: bool


def _unless_wide(sighting: Sighting) -> Sighting:
    """Nothing moves, unless the wide-field cell says so."""
    if sighting.is_wide or not sighting.votes.any():
        return sighting
    votes, evidence = np.zeros_like(sighting.votes), np.zeros_like(sighting.evidence)
    flow = np.full_like(sighting.flow, np.nan)
    return sighting._replace(flow=flow, evidence=evidence, votes=votes, answers=answer_one(votes))


class Pair:
    """Two frames, from which votes, local motion and single units can be read."""

    def __init__(self, before: Retina, after: Retina) -> None:
        self.shape = after.pixels.shape[1:]
        check_same_size(before.pixels.shape[1:], self.shape)
        self._before, self._after = before, after
        self._sightings: dict[int, Sighting] = {}

    def vote(self, preset: str) -> tuple[np.ndarray, np.ndarray]:
        """The ``votes`` and ``answers`` arrays."""
        votes, answers = np.empty((1, 8), np.int64), np.empty((4, 1))
        if SCANS[preset].scan(self._before.pixels, self._after.pixels, votes, answers):
            return self.vote_by_contrast(preset)
        return votes, answers

    def vote_by_contrast(self, preset: str) -> tuple[np.ndarray, np.ndarray]:
        """As `vote`, for a pair that the scan of two-tone frames left open."""
        if preset == "default":
            sighting = self.sight(WINDOW) if prod(self.shape) <= DENSE_PIXELS else self._poll()
            return sighting.votes, sighting.answers
        votes, answers = np.empty((2, 8), np.int64), np.empty((4, 2))
        before, after = self._on_and_off()
        paper.scan(before, after, votes, answers)
        votes = votes.sum(axis=0, keepdims=True)
        return votes, answer_one(votes)

    def fired(self, preset: str) -> np.ndarray:
        """How many units voted for each direction at each pixel."""
        scan, frames = SCANS[preset], (self._before.pixels, self._after.pixels)
        if not scan.scan(*frames, np.empty((1, 8), np.int64), np.empty((4, 1))):
            return bits.count_by_pixel(scan.fired(*frames), *self.shape)
        if preset == "paper":
            return bits.count_by_pixel(paper.fired(*self._on_and_off()), *self.shape)
        sighting, levels = self.sight(WINDOW), layout(*self.shape)[0]
        return cells.fired(sighting.planes, levels, WINDOW, sighting.flow, sighting.evidence)

    def sight(self, spacing: int) -> Sighting:
        """The default's local motion, in cells this many pixels apart."""
        if spacing not in self._sightings:
            sighting = self._look(self._planes(), spacing)
            if sighting.is_doubtful:
                sighting = self._look_again(spacing, sighting.is_related) or _unless_wide(sighting)
            self._sightings[spacing] = sighting
        return self._sightings[spacing]

    def _poll(self) -> Sighting:
        """Look at a large pair through as few windows as settle its direction."""
        glance = self._look(self._planes(), 4 * WINDOW)
        if glance.is_doubtful or np.count_nonzero(glance.evidence[PREFERRED]) < _QUORUM:
            return self.sight(2 * WINDOW)
        return glance

    def _look(self, planes: Planes, spacing: int) -> Sighting:
        levels = layout(*self.shape)[0]
        field, evidence, related = find_field(planes, levels, spacing)
        flow, *verdict = cells.moving_cells(planes, levels, spacing, field, evidence, related)
        tally = cells.vote(flow, field, evidence)
        return Sighting(planes, flow, evidence, *tally, related, *verdict)

    def _look_again(self, spacing: int, is_related: bool) -> Sighting | None:
        """Look again, at strong contrast near strong change alone. None if nothing moves there."""
        frames = spread(self._before.pixels), spread(self._after.pixels)
        noise, peak = measure(*frames)
        if peak and spacing > WINDOW:  # What changed may lie between sparse windows.
            return self.sight(WINDOW)
        if not peak or not (is_related or noise):  # Only noise can hide that frames are related.
            return None
        before, after = self._contrast(frames, peak // 8)
        keep_near((before, after), layout(*self.shape)[0], *frames, max(peak // 4, 6 * noise))
        sighting = self._look((before, after), spacing)
        return None if np.isnan(sighting.answers[DIRECTION, 0]) else sighting

    def _planes(self) -> Planes:
        fresh = [retina for retina in (self._before, self._after) if retina.planes is None]
        made = self._contrast([spread(retina.pixels) for retina in fresh], 0)
        for retina, planes in zip(fresh, made, strict=True):
            retina.planes = planes
        return cast(Planes, (self._before.planes, self._after.planes))

    def _contrast(self, frames: Sequence[np.ndarray], threshold: int) -> np.ndarray:
        levels, size = layout(*self.shape)
        # One block for both frames: the allocator then keeps it, and the next call finds it warm.
        planes = np.empty((len(frames), size), np.uint8)
        for frame, out in zip(frames, planes, strict=True):
            contrast_planes(frame, levels, threshold, out)
        return planes

    def _on_and_off(self) -> list[np.ndarray]:
        return [read_only(paper.on_and_off(each.pixels[0])) for each in (self._before, self._after)]
