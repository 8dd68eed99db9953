"""From a real scanner's beams to the policy's 32 rays."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ._shared.errors import InputError
from .world.casting import LIDAR_ANGLES_RAD
from .world.layout import ROBOT_RADIUS_M, Floats
from .world.scene import LIDAR_FIELD_RAD, LIDAR_RAYS

MIN_BEAMS, MAX_BEAMS = 8, 100_000
_SECTOR_RAD = LIDAR_FIELD_RAD / (LIDAR_RAYS - 1)
_SLACK_RAD = 1e-4  # Angles often arrive as float32.


def _nearest_beams(angles_rad: Floats) -> tuple[np.ndarray, Floats]:
    order = angles_rad.argsort()
    after = np.searchsorted(angles_rad[order], LIDAR_ANGLES_RAD)
    pair = order[np.stack([after - 1, after % len(order)])]
    apart = abs((angles_rad[pair] - LIDAR_ANGLES_RAD + math.pi) % math.tau - math.pi)
    return pair[apart.argmin(0), np.arange(LIDAR_RAYS)], apart.min(0)


def _check_coverage(angles_rad: Floats, apart_rad: Floats) -> None:
    ordered = np.unique(angles_rad)
    gaps = np.diff(ordered, append=ordered[0] + math.tau)
    spacing = float(np.median(gaps))
    narrow = math.tau - gaps.max() + min(2 * spacing, _SECTOR_RAD) < LIDAR_FIELD_RAD - _SLACK_RAD
    holed = apart_rad.max() > max(_SECTOR_RAD, spacing) / 2 + _SLACK_RAD
    if len(ordered) < MIN_BEAMS or narrow or holed:
        raise InputError(
            "the scan must cover the policy's 270 degrees, from 135 right to 135 left, but has no "
            f"beam near {math.degrees(LIDAR_ANGLES_RAD[apart_rad.argmax()]):.0f} degrees"
        )


def resample(
    ranges: ArrayLike, angles: ArrayLike, range_min: float = 0.0, range_max: float = math.inf
) -> Floats:
    """The nearest return in each ray's sector, in metres; infinite where there is none.

    As in ROS, +inf is a miss and -inf is too close to measure. NaN, zero and other values outside
    ``range_min`` to ``range_max`` are no return.
    """
    try:
        ranges_m, angles_rad = np.asarray(ranges, float), np.asarray(angles, float)
    except (TypeError, ValueError) as error:
        raise InputError("ranges and angles must be sequences of numbers") from error
    if ranges_m.ndim != 1 or ranges_m.shape != angles_rad.shape:
        raise InputError(
            f"give an angle for each range, not {angles_rad.shape} for {ranges_m.shape}"
        )
    if not MIN_BEAMS <= len(ranges_m) <= MAX_BEAMS:
        raise InputError(f"a scan has {MIN_BEAMS} to {MAX_BEAMS:,} beams, not {len(ranges_m):,}")
    if not np.isfinite(angles_rad).all() or np.ptp(angles_rad) > 1.5 * math.tau:
        raise InputError("angles must be finite, in radians, and span one turn at most")
    if not 0 <= range_min < range_max:
        raise InputError(f"need 0 <= range_min < range_max, not {range_min} and {range_max}")
    angles_rad = (angles_rad + math.pi) % math.tau - math.pi
    beam, apart_rad = _nearest_beams(angles_rad)
    _check_coverage(angles_rad, apart_rad)

    valid = (ranges_m > 0) & (ranges_m >= range_min) & (ranges_m <= range_max)
    too_close_m = range_min or ROBOT_RADIUS_M
    ranges_m = np.where(valid, ranges_m, np.where(ranges_m == -np.inf, too_close_m, np.inf))
    # The minimum, so that a table's leg between two rays is not lost.
    rays_m = ranges_m[beam]
    sector = np.rint((angles_rad - LIDAR_ANGLES_RAD[0]) / _SECTOR_RAD).astype(int)
    inside = (sector >= 0) & (sector < LIDAR_RAYS)
    np.minimum.at(rays_m, sector[inside], ranges_m[inside])
    return rays_m
