"""Local contrast, and the motion detectors that match it between two frames.

One detector serves each 2x2 block of cells. Its motion is in cells a frame, rightward and downward.
"""

import numpy as np

from . import Map, compiled, f32

FAINTEST = 1.5
"""Contrast below about this many grey levels is not amplified."""


@compiled
def contrast(picture: Map) -> tuple[Map, Map]:
    """Centre minus surround, divided by its local size; and the picture at half the scale."""
    rows, columns = picture.shape
    soft = blur(picture)
    smaller = halve(soft)
    result = enlarge(blur(smaller), rows, columns)
    size = np.empty((rows, columns), f32)
    raw, smooth, out, absolute = picture.ravel(), soft.ravel(), result.ravel(), size.ravel()
    for i in range(out.size):
        out[i] = f32(0.5) * (raw[i] + smooth[i]) - out[i]
        absolute[i] = abs(out[i])
    local = enlarge(blur(halve(size)), rows, columns).ravel()
    for i in range(out.size):
        out[i] /= f32(FAINTEST) + local[i]
    return result, smaller


@compiled
def match(before: Map, after: Map, coarse: Map, passes: int) -> Map:
    """Refine the motion found at half the scale, by Lucas and Kanade's method.

    Returns six maps: the motion (u, v); the xx, xy and yy products of the gradient, which say in
    which directions it is known; and the quality of the match, from 0 to 1.
    """
    rows, columns = after.shape[0] // 2, after.shape[1] // 2
    u, v = enlarge(coarse[0], rows, columns), enlarge(coarse[1], rows, columns)
    _double(u)
    _double(v)
    for _ in range(passes):
        moved, seen = _move(before, u, v)
        terms = _compare(moved, after, seen, u, v)
        xx, xy, yy = blur(terms[0]).ravel(), blur(terms[1]).ravel(), blur(terms[2]).ravel()
        px, py, misfit = blur(terms[3]).ravel(), blur(terms[4]).ravel(), blur(terms[5]).ravel()
        u, v = blur(u), blur(v)
        us, vs = u.ravel(), v.ravel()
        for i in range(us.size):
            # Where there is no contrast or no match, a detector follows its neighbours.
            doubt = f32(0.002) + f32(0.2) * misfit[i]
            a, b, c = xx[i] + doubt, xy[i], yy[i] + doubt
            p, q = px[i] + doubt * us[i], py[i] + doubt * vs[i]
            scale = f32(1) / (a * c - b * b)
            us[i], vs[i] = (c * p - b * q) * scale, (a * q - b * p) * scale
    quality = blur(terms[6]).ravel()
    for i in range(us.size):  # The correlation of the two frames, once aligned.
        quality[i] = max(f32(0), quality[i] - misfit[i]) / (quality[i] + misfit[i] + f32(1e-6))
    result = np.empty((6, rows * columns), f32)
    for k, values in enumerate((us, vs, xx, xy, yy, quality)):
        for i in range(us.size):
            result[k, i] = values[i]
    return result.reshape(6, rows, columns)


@compiled
def _move(picture: Map, u: Map, v: Map) -> tuple[Map, Map]:
    """Fetch each block from where it came, and mark those that came from within the picture."""
    height, width = picture.shape
    rows, columns = u.shape
    across, down, seen = np.empty_like(u), np.empty_like(u), np.empty_like(u)
    corner = np.empty((rows, columns), np.uint32)
    right, bottom = f32(width - 2.001), f32(height - 2.001)
    for r in range(rows):
        for c in range(columns):
            x, y = f32(2 * np.int32(c)) - u[r, c], f32(2 * r) - v[r, c]
            seen[r, c] = (x > -1) & (x < f32(width - 1)) & (y > -1) & (y < f32(height - 1))
            x, y = min(max(x, f32(0)), right), min(max(y, f32(0)), bottom)
            left, top = np.floor(x), np.floor(y)
            across[r, c], down[r, c] = x - left, y - top
            corner[r, c] = np.int32(top * f32(width) + left)
    moved = np.empty((height, width), f32)
    top, middle, low = picture.ravel(), picture.ravel()[width:], picture.ravel()[2 * width :]
    for r in range(rows):
        upper, lower = moved[2 * r], moved[2 * r + 1]
        for c in range(columns):
            i, x, y = corner[r, c], across[r, c], down[r, c]
            for j in range(np.uint32(2)):
                k, n = i + j, i + j + np.uint32(1)
                first = top[k] + x * (top[n] - top[k])
                second = middle[k] + x * (middle[n] - middle[k])
                third = low[k] + x * (low[n] - low[k])
                upper[2 * c + j] = first + y * (second - first)
                lower[2 * c + j] = second + y * (third - second)
        upper[-1], lower[-1] = upper[2 * columns - 1], lower[2 * columns - 1]
    for c in range(width):
        moved[-1, c] = moved[2 * rows - 1, c]
    return moved, seen


@compiled
def _compare(moved: Map, after: Map, seen: Map, u: Map, v: Map) -> Map:
    """Each block's means: gradient products (3), right-hand sides (2), misfit and energy.

    The gradient is that of both frames together, so neither is favoured: an edge that uncovers
    texture is then judged like one that covers it.
    """
    height, width = after.shape
    a, b = moved.ravel(), after.ravel()
    padded = np.empty((height + 2) * width, f32)
    both, error = padded[width:], np.empty(a.size, f32)
    for i in range(a.size):
        both[i], error[i] = a[i] + b[i], b[i] - a[i]
    for i in range(width):
        padded[i], both[a.size + i] = both[i], both[a.size - width + i]
    gx, gy = np.empty(a.size, f32), np.empty(a.size, f32)
    left, below = padded[width - 1 :], padded[2 * width :]
    for i in range(a.size):
        gx[i], gy[i] = f32(0.25) * (left[i + 2] - left[i]), f32(0.25) * (below[i] - padded[i])
    for r in range(height):
        gx[r * width] = gx[r * width + width - 1] = 0
    terms = np.empty((7, u.shape[0], u.shape[1]), f32)
    pairs = (gx, gx), (gx, gy), (gy, gy), (gx, error), (gy, error), (error, error), (both, both)
    for k, (first, second) in enumerate(pairs):
        for r in range(u.shape[0]):
            p, q = first[2 * r * width :], second[2 * r * width :]
            s, t = p[width:], q[width:]
            for c in range(u.shape[1]):
                i, j = 2 * c, 2 * c + 1
                terms[k, r, c] = f32(0.25) * (p[i] * q[i] + p[j] * q[j] + s[i] * t[i] + s[j] * t[j])
    flat, us, vs, inside = terms.reshape(7, -1), u.ravel(), v.ravel(), seen.ravel()
    for i in range(us.size):
        flat[3, i] = flat[0, i] * us[i] + flat[1, i] * vs[i] - flat[3, i]
        flat[4, i] = flat[1, i] * us[i] + flat[2, i] * vs[i] - flat[4, i]
    for k in range(5):
        for i in range(us.size):
            flat[k, i] *= inside[i]
    return terms


@compiled
def _double(values: Map) -> None:
    flat = values.ravel()
    for i in range(flat.size):
        flat[i] *= f32(2)


@compiled
def blur(picture: Map) -> Map:
    """Smooth by (1, 2, 1) / 4 both ways, repeating the borders."""
    rows, columns = picture.shape
    tall, result = np.empty((rows, columns), f32), np.empty((rows, columns), f32)
    flat, t = picture.ravel(), tall.ravel()
    middle, below, into = flat[columns:], flat[2 * columns :], t[columns:]
    for i in range(below.size):
        into[i] = flat[i] + f32(2) * middle[i] + below[i]
    for c in range(columns):
        tall[0, c] = f32(3) * picture[0, c] + picture[1, c]
        tall[rows - 1, c] = f32(3) * picture[rows - 1, c] + picture[rows - 2, c]
    out = result.ravel()[1:]
    for i in range(t.size - 2):
        out[i] = (t[i] + f32(2) * t[i + 1] + t[i + 2]) * f32(1 / 16)
    for r in range(rows):
        result[r, 0] = (f32(3) * tall[r, 0] + tall[r, 1]) * f32(1 / 16)
        result[r, -1] = (f32(3) * tall[r, -1] + tall[r, -2]) * f32(1 / 16)
    return result


@compiled
def halve(picture: Map) -> Map:
    """The mean of each 2x2 block."""
    result = np.empty((picture.shape[0] // 2, picture.shape[1] // 2), f32)
    for r in range(result.shape[0]):
        upper, lower = picture[2 * r], picture[2 * r + 1]
        for c in range(result.shape[1]):
            total = upper[2 * c] + upper[2 * c + 1] + lower[2 * c] + lower[2 * c + 1]
            result[r, c] = f32(0.25) * total
    return result


@compiled
def enlarge(picture: Map, rows: int, columns: int) -> Map:
    """Interpolate to twice the size, plus a repeated last row or column if the size is odd."""
    result = np.empty((rows, columns), f32)
    for r in range(rows):
        line, out = picture[min(r // 2, len(picture) - 1)], result[r]
        for c in range(line.size):
            out[2 * c] = out[2 * c + 1] = line[c]
        out[-1] = line[-1]
    return blur(result)


@compiled
def mean_change(before: Map, after: Map) -> float:
    a, b, total = before.ravel(), after.ravel(), f32(0)
    for i in range(a.size):
        total += abs(a[i] - b[i])
    return float(total) / a.size
