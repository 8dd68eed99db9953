"""The demo: the bundled policy on one layout, as its senses fail."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..evaluation.subjects import load_subject
from ..world.episode import Episode
from ..world.faults import Condition
from .episode import film, save_picture

_SEED = 64  # The first layout with three obstacles in the way.
_CONDITIONS = (Condition(), Condition("blind"), Condition(lidar=False), Condition(textures="ood"))


def demo(folder: Path) -> Iterator[str]:
    """Draw the picture, and yield the lines to print."""
    subject = load_subject()
    yield f"The bundled policy drives: {subject.description}."
    frames = []
    for condition in _CONDITIONS:
        episode = Episode(_SEED, condition)
        frames.append(film(subject, episode))
        yield f"  {condition.label:14} {episode.outcome}, {episode.contact_events} contacts"
    save_picture(np.vstack([np.hstack(frames[:2]), np.hstack(frames[2:])]), folder / "demo.png")
    yield f"The picture is {folder / 'demo.png'}. To drive it yourself: flynn-lidar serve"
