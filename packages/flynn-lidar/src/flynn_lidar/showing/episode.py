"""One episode as a picture or a video."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .._shared.errors import InputError
from .._shared.files import atomic_path
from .._shared.video import VideoWriter
from ..evaluation.runner import PolicyPilot, run_episodes
from ..evaluation.subjects import Subject
from ..world.episode import Episode
from ..world.faults import Condition
from ..world.observation import Observation
from ..world.picture import draw_frame
from ..world.scene import CONTROL_PERIOD_S
from ..world.studio import photograph

_PICTURES = (".png", ".jpg", ".jpeg", ".webp")
_STEPS_PER_FRAME = 2


def save_picture(picture: np.ndarray, path: Path) -> None:
    with atomic_path(path) as scratch:
        Image.fromarray(picture).save(scratch)


def film(
    subject: Subject, episode: Episode, add_frame: Callable[[np.ndarray], None] | None = None
) -> np.ndarray:
    """Drive an episode just as evaluation would, and return its last frame."""
    pilot = subject.pilot()
    observation = Observation(1)
    path_m: list[tuple[float, float]] = []

    def frame() -> np.ndarray:
        # Reading a realistic scanner again would change the episode, so reuse the policy's scan.
        if isinstance(pilot, PolicyPilot):
            observation.lidar[0] = pilot.observation.lidar[0]
        else:
            episode.observe(observation, eyes=False)
        episode.see(observation)
        return draw_frame(episode, observation, path_m, subject.description)

    def watch(row: int, _: Episode) -> None:
        path_m.append((episode.robot.x_m, episode.robot.y_m))
        if add_frame and episode.steps % _STEPS_PER_FRAME == 0:
            add_frame(frame())

    list(run_episodes(pilot, [episode], watch))
    return frame()


def show_episode(
    subject: Subject, seed: int, condition: Condition, out: Path | None, photo: Path | None
) -> dict[str, Any]:
    """Write ``out``, a picture or a video by its suffix, and MuJoCo's ``photo`` of the end."""
    if photo and photo.suffix.lower() not in _PICTURES:
        raise InputError(f"cannot write {photo}: a picture's name ends in {', '.join(_PICTURES)}")
    episode = Episode(seed, condition)
    if out and out.suffix.lower() not in _PICTURES:
        with VideoWriter(out, 1 / (_STEPS_PER_FRAME * CONTROL_PERIOD_S)) as video:
            video.write(film(subject, episode, video.write))
    else:
        last = film(subject, episode)
        if out:
            save_picture(last, out)
    if photo:
        save_picture(photograph(episode), photo)
    return episode.summary()
