"""Plain references, written from the equations. They import nothing from the package."""

import numpy as np
import torch
from scipy import ndimage


def recurrence(post, pre, weights, bias, rate, inputs, drives, state):
    """Every state of h = (1 - rate) h + rate tanh(W h + b + x), by autograd over an edge list."""
    states = []
    for drive in drives:
        current = torch.zeros_like(state).index_add(0, post, weights[:, None] * state[pre])
        current = current.index_add(0, inputs, drive) + bias[:, None]
        state = (1 - rate[:, None]) * state + rate[:, None] * torch.tanh(current)
        states.append(state)
    return torch.stack(states)


def retina_samples(picture, place):
    """A 5x5 mean, read bilinearly; -1 and 1 are the outermost pixels' centres."""
    blurred = ndimage.uniform_filter(picture / 255, 5, mode="nearest")
    last = len(picture) - 1
    rows, columns = (1 - place[:, 1]) / 2 * last, (1 + place[:, 0]) / 2 * last
    return ndimage.map_coordinates(blurred, [rows, columns], order=1, mode="nearest")


def lamina(brightness, offset, rate, transient):
    levels = np.log(brightness + offset)
    mean, outputs = levels[0], []
    for level in levels:
        mean = (1 - rate) * mean + rate * level
        outputs.append(level - mean if transient else mean)
    return np.array(outputs)
