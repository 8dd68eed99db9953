"""Slow, obvious versions of the kernels, written from the equations. Nothing here is shared with
the package."""

import numpy as np

STEPS = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]


def paper_units(before, after):
    """The paper's rule, a pixel at a time."""
    height, width = before.shape

    def was_lit(y, x):
        return 0 <= y < height and 0 <= x < width and before[y, x]

    units = np.zeros((8, height, width), int)
    for direction, (dy, dx) in enumerate(STEPS):
        for y, x in np.argwhere(after):
            units[direction, y, x] = was_lit(y - dy, x - dx) and not was_lit(y + dy, x + dx)
    return units


def paper_batch(before, after):
    """The paper's rule on boolean stacks, in vectorised NumPy: directions and votes."""
    count, height, width = before.shape
    padded = np.pad(before, ((0, 0), (1, 1), (1, 1)))
    behind = [padded[:, 1 - dy : 1 - dy + height, 1 - dx : 1 - dx + width] for dy, dx in STEPS]
    votes = np.empty((count, 8), int)
    for direction in range(8):
        fired = after & behind[direction] & ~behind[direction ^ 4]
        votes[:, direction] = np.count_nonzero(fired, axis=(1, 2))
    is_won = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(is_won, 45.0 * votes.argmax(axis=1), np.nan), votes


def moved(frame, dy, dx, mode="constant"):
    """The frame after a step: ``moved(x) = frame(x - d)``."""
    reach = max(abs(dy), abs(dx))
    padded = np.pad(frame, reach, mode)
    return padded[reach - dy :, reach - dx :][: frame.shape[0], : frame.shape[1]]


def on_and_off(picture):
    around = np.mean([moved(picture, *step, "edge") for step in STEPS], axis=0)
    return picture > around, picture < around


def dot_units(before, after):
    """The default's one-pixel units, on dots and (counted twice) on pairs of dots."""
    if before.sum() + after.sum() > before.size:
        before, after = ~before, ~after
    planes = [(1, before, after)]
    planes += [(2, before & moved(before, *e), after & moved(after, *e)) for e in STEPS[:4]]
    flickers = (before != after).sum() > (before & after).sum()
    units = np.zeros((8, *before.shape), int)
    for direction, (dy, dx) in enumerate(STEPS):
        for weight, was, now in planes:
            units[direction] += weight * (now & moved(was, dy, dx)) * flickers
            units[direction] += weight * (now & moved(was, dy, dx) & ~was)
            units[direction] += weight * (was & moved(now, -dy, -dx) & ~now)
    return units


def contrast_levels(picture, surround, threshold=0):
    """Each level's contrast planes, as ``(8, h, w)`` booleans."""

    def mean(a, b):
        return (a + b + 1) // 2

    picture = picture.astype(int)
    levels = []
    while not levels or min(picture.shape) >= 16:
        for dy, dx in (0, 1), (1, 0):
            sides = mean(moved(picture, dy, dx, "edge"), moved(picture, -dy, -dx, "edge"))
            picture = mean(sides, picture)
        around = [moved(picture, -dy, -dx, "edge") for dy, dx in surround]
        levels.append(picture - (threshold >> len(levels)) > np.array(around))
        even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
        rows = mean(even[::2], even[1::2])
        picture = mean(rows[:, ::2], rows[:, 1::2])
    return levels


def contrast_units(before, after, dy, dx):
    """The default's units for one step, counted by pixel over the planes and their complements."""
    ahead = np.array([moved(plane, -dy, -dx) for plane in after])
    return ((before & ahead & ~after) | (~before & ~ahead & after)).sum(axis=0)


def pooled(motion, weight, share, most, dissent, distance):
    """One round of pooling: ``motion`` is ``(h, w, 2)`` and ``weight`` ``(h, w, 2, 2)``."""
    result = np.empty_like(motion)
    height, width = motion.shape[:2]
    for y, x in np.ndindex(height, width):
        total, pull = np.zeros((2, 2)), np.zeros(2)
        for dy, dx in STEPS:
            if 0 <= y + dy < height and 0 <= x + dx < width:
                gap = motion[y + dy, x + dx] - motion[y, x]
                trust = share / (1 + dissent * gap @ weight[y, x] @ gap + distance * gap @ gap)
                total += trust * weight[y + dy, x + dx]
                pull += trust * weight[y + dy, x + dx] @ gap
        limit = most / (most + np.trace(total))
        result[y, x] = motion[y, x] + np.linalg.solve(weight[y, x] + limit * total, limit * pull)
    return result


def read_flo(path):
    """Middlebury's flow as ``(h, w, 2)``, with NaN where it is unknown."""
    width, height = np.fromfile(path, "<i4", 2, offset=4)
    flow = np.fromfile(path, "<f4", offset=12).reshape(height, width, 2)
    return np.where((abs(flow) > 1e9).any(axis=2, keepdims=True), np.nan, flow)


def block_means(flow, block=16):
    """The mean of each block's known flow; NaN if none is known."""
    rows, columns = flow.shape[0] // block, flow.shape[1] // block
    blocks = flow[: rows * block, : columns * block].reshape(rows, block, columns, block, 2)
    known = np.isfinite(blocks).sum(axis=(1, 3))
    return np.nansum(blocks, axis=(1, 3)) / np.where(known, known, np.nan)


def degrees(motion):
    return np.degrees(np.arctan2(-motion[..., 1], motion[..., 0]))


def share_within_45(found_deg, true_motion):
    """Of the blocks that move half a pixel or more, the share within 45 degrees. NaN is wrong."""
    moving = np.hypot(true_motion[..., 0], true_motion[..., 1]) >= 0.5
    error = abs((found_deg - degrees(true_motion) + 180) % 360 - 180)
    return float(np.mean(error[moving] <= 45))
