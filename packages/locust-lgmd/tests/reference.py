"""The paper's 29 equations in plain NumPy, sharing no code with the package."""

from functools import cache

import numpy as np
from scipy.ndimage import convolve, uniform_filter

B = np.array([[0.06, 0.12, 0.06], [0.12, 0.28, 0.12], [0.06, 0.12, 0.06]])
W_E = np.array([[0.075, 0.124, 0.075], [0.124, 0.204, 0.124], [0.075, 0.124, 0.075]])
W_L = np.array(
    [
        [0.01, 0.02, 0.03, 0.02, 0.01],
        [0.02, 0.06, 0.10, 0.06, 0.02],
        [0.03, 0.10, 0.16, 0.10, 0.03],
        [0.02, 0.06, 0.10, 0.06, 0.02],
        [0.01, 0.02, 0.03, 0.02, 0.01],
    ]
)
W_S = 2 * W_L


@cache
def cell_of_pixel(height, width, rows, columns):
    """Each pixel's nearest centre of equation 2, with r0 = 1 and the picture stretched to fit."""
    dx, dy = np.sqrt(3), 1.5
    x = (np.arange(width) + 0.5 + 1e-9)[None] * columns * dx / width
    y = (np.arange(height) + 0.5 + 1e-7)[:, None] * rows * dy / height
    nearest, cell = np.full((height, width), np.inf), np.zeros((height, width), int)
    for step in (-1, 0, 1):
        r = np.clip(y // dy + step, 0, rows - 1)
        c = np.floor(x / dx - 0.5 * (r % 2))
        distance = np.hypot(x - (c + 0.5 + 0.5 * (r % 2)) * dx, y - (r + 0.5) * dy)
        cell = np.where(distance < nearest, r * columns + np.clip(c, 0, columns - 1), cell)
        nearest = np.minimum(nearest, distance)
    cell = cell.astype(int).ravel()
    return cell, np.bincount(cell)


def hexagonal(frame, rows=100, columns=100):
    cell, counts = cell_of_pixel(*frame.shape, rows, columns)
    return (np.bincount(cell, frame.ravel()) / counts).reshape(rows, columns)


def conv(values, weights):
    return convolve(values, weights, mode="constant")


class Network:
    """``s`` has the settings' names. `step` returns every layer, named as in the package."""

    def __init__(self, s, fps):
        self.s, self.fps, self.last, self.v = s, fps, None, -60.0

    def step(self, frame):
        s, last = self.s, self.last
        now = self.last = {"retina": hexagonal(frame, s.rows, s.columns)}
        if last is None:
            return now
        zero = np.zeros_like(now["retina"])
        p = now["photoreceptors"] = conv(now["retina"] - last["retina"], B)
        now["ffi"] = np.abs(last.get("photoreceptors", zero)).mean()
        omega = now["omega"] = max(0.3, now["ffi"] / s.t_ffi)
        bins = []
        for name, active, floor in (("on", p > s.c_on, s.t_on), ("off", p < s.c_off, s.t_off)):
            level = now[name] = np.where(active, np.abs(p), 0) + s.decay * last.get(name, zero)
            e = now[f"excitation_{name}"] = conv(level, W_E)
            earlier = last.get(f"excitation_{name}", zero)
            li = now[f"lateral_inhibition_{name}"] = conv(earlier, W_L)
            r, c = ((np.arange(n) + 1) // 3 * 3 for n in zero.shape)
            lvf = uniform_filter(np.pad(earlier, (0, 2)), 3, mode="constant")[np.ix_(r, c)]
            i = conv(earlier, W_S)
            si = now[f"self_inhibition_{name}"] = np.where(lvf <= s.gamma, i, s.beta * i)
            summed = now[f"summation_{name}"] = np.maximum(0, e - s.theta * si - omega * li)
            pop = now[f"population_{name}"] = uniform_filter(summed, 11, mode="constant")
            bins.append(pop >= s.alpha * max(floor, level.mean()))
        now["votes"] = bins[0] | bins[1]
        k = now["vote_count"] = now["votes"].sum()
        current = now["current"] = max(0, k + (k - last.get("vote_count", 0)) * self.fps / 0.8)
        target = -60 + s.r_m_mv * current
        self.v = target + (self.v - target) * np.exp(-1 / self.fps / s.tau_m_s)
        self.spike = self.v >= -50
        if self.spike:
            self.v = -70.0
        return now
