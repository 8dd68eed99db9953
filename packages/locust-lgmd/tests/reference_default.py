"""The default circuit's kernels, written the slow and obvious way."""

import numpy as np
from scipy import ndimage

REACHES = (1, 2, 3, 5, 8)


def area_means(frame, rows, columns):
    height, width = frame.shape
    tall = frame.astype(float).repeat(rows, 0).reshape(rows, height, width).mean(1)
    return tall.repeat(columns, 1).reshape(rows, columns, width).mean(2)


def blur(picture):
    return ndimage.convolve(picture, np.outer([1, 2, 1], [1, 2, 1]) / 16, mode="nearest")


def halve(picture):
    rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
    return picture[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2).mean((1, 3))


def repeat(picture, shape):
    doubled = picture.repeat(2, 0).repeat(2, 1)
    return np.pad(doubled, [(0, n - m) for n, m in zip(shape, doubled.shape, strict=True)], "edge")


def contrast(picture):
    smaller = halve(blur(picture))
    difference = (picture + blur(picture)) / 2 - blur(repeat(blur(smaller), picture.shape))
    size = blur(repeat(blur(halve(np.abs(difference))), picture.shape))
    return difference / (1.5 + size), smaller


def match(before, after, coarse, passes):
    (height, width), shape = after.shape, halve(after).shape
    u, v = (2 * blur(repeat(part, shape)) for part in coarse)
    rows, columns = np.indices(shape)
    down, across = np.indices((2 * shape[0], 2 * shape[1])) % 2
    for _ in range(passes):
        x, y = 2 * columns - u, 2 * rows - v
        seen = (x > -1) & (x < width - 1) & (y > -1) & (y < height - 1)
        x, y = x.clip(0, width - 2.001), y.clip(0, height - 2.001)
        x, y = repeat(x, down.shape), repeat(y, down.shape)
        moved = ndimage.map_coordinates(before, [y + down, x + across], order=1)
        moved = np.pad(moved, ((0, height % 2), (0, width % 2)), "edge")
        both, error = moved + after, after - moved
        gx, gy = (ndimage.correlate1d(both, [-0.25, 0, 0.25], k, mode="nearest") for k in (1, 0))
        gx[:, [0, -1]] = 0
        xx, xy, yy, ex, ey = (
            seen * halve(p) for p in (gx * gx, gx * gy, gy * gy, gx * error, gy * error)
        )
        misfit = blur(halve(error**2))
        doubt = 0.002 + 0.2 * misfit
        sides = [blur(xx * u + xy * v - ex), blur(xy * u + yy * v - ey)]
        sides += doubt * np.array([blur(u), blur(v)])
        xx, xy, yy = blur(xx), blur(xy), blur(yy)
        system = np.array([[xx + doubt, xy], [xy, yy + doubt]]).transpose(2, 3, 0, 1)
        solved = np.linalg.solve(system, sides.transpose(1, 2, 0)[..., None])
        u, v = solved[..., 0, 0], solved[..., 1, 0]
    energy = blur(halve(both**2))
    return np.array([u, v, xx, xy, yy, np.maximum(energy - misfit, 0) / (energy + misfit + 1e-6)])


def weighted(motion, dt_s):
    u, v = motion[:2] / 2 / dt_s
    xx, xy, yy, quality = motion[2:]
    speed = (xx * u * u + 2 * xy * u * v + yy * v * v) / (xx + yy + 1e-6)
    scale = speed / (speed + 4) / (xx + yy + 0.1)
    return np.array([u, v, scale * xx, scale * xy, scale * yy, quality])


def unit(motion, size, row, column):
    """One unit's six responses, by solving its least squares over the detectors in its field."""
    reach = REACHES[size]
    field = tuple(slice(max(2 * (n - reach), 0), 2 * (n + reach + 1)) for n in (row, column))
    u, v, xx, xy, yy, quality = (layer[field].ravel().astype(float) for layer in motion)
    y, x = (grid[field].ravel() for grid in np.indices(motion.shape[1:]))
    weights, flow = np.array([[xx, xy], [xy, yy]]), np.array([u, v])
    damping = 0.01 * 4 / 3 * (2 * reach + 1) ** 4

    def fit(patterns, ridges):
        basis = np.array([[x * 0 + 1, x * 0], [x * 0, x * 0 + 1], *patterns], float)
        normal = np.einsum("ain,ijn,bjn->ab", basis, weights, basis) + np.diag(ridges)
        side = np.einsum("ain,ijn,jn->a", basis, weights, flow)
        solution = np.linalg.solve(normal, side)
        return solution, np.einsum("in,ijn,jn", flow, weights, flow) - solution @ side, normal

    drift, variance, total = fit([], [0, 0])
    (*_, growth), residual, normal = fit([[x, y]], [0, 0, 2 * damping])
    (*_, stretch), *_ = fit([[x, y], [-x / 2, y / 2]], [0, 0, 0, damping / 2])
    spread = 1 / np.linalg.inv(normal)[2, 2] - 2 * damping
    crossed = min(8 * np.linalg.det(total) / np.trace(total) ** 2, 1)
    explained = (variance - residual) / (variance + 1)
    trust = explained**2 * crossed * np.average(quality, weights=xx + yy)
    rim_speed = np.clip(growth, -3.5, 3.5) * np.sqrt(3 * spread / np.trace(total))
    return [trust * growth, trust * stretch, rim_speed, *drift, growth]


def remember(means, response, output, dt_s, tau_s):
    result = np.empty(means.shape)
    rows, columns = output.shape[1:]
    for size, now in enumerate(response):
        y, x = np.indices((rows, columns)) - now[[4, 3]] * dt_s / 2
        where = [y.clip(0, rows - 1.001), x.clip(0, columns - 1.001)]
        kept = np.array([ndimage.map_coordinates(old, where, order=1) for old in means[size]])
        if size:
            kept[0] += (30 * dt_s * now[0]).clip(0, 1) * np.maximum(output[size - 1] - kept[0], 0)
        result[size] = now[:5] + np.exp(-dt_s / tau_s) * (kept - now[:5])
    return result


def conclude(means, response, habit, learn, evenness, habituation, aim):
    evidence, stretch, rim_speed, u, v = means.swapaxes(0, 1)
    habit = habit + learn * (np.maximum(response[:, 0], 0) - habit)
    left = evidence - evenness * np.where(stretch > 0, 2 * stretch, -stretch) - habituation * habit
    outward = u * np.linspace(-1, 1, u.shape[-1]) > 0
    miss = aim * np.hypot(np.where(outward, 1.5 * u, u), v) / np.abs(rim_speed)
    return np.maximum(left, 0) / (1 + miss**4), habit
