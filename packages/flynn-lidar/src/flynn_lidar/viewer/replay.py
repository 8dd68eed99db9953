"""Episodes saved as one page that needs no server."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._shared.errors import InputError
from .._shared.files import PathLike, atomic_path
from ..evaluation.runner import BATCH, run_episodes
from ..evaluation.subjects import Subject
from ..world.episode import Episode
from ..world.faults import Condition
from . import frames
from .frames import Data
from .page import build_page

MAX_EPISODES = 20
_STEPS_PER_FRAME = 2


def _record(probe: frames.Probe, episodes: list[Episode], *, inside: bool) -> list[list[Data]]:
    """Each episode's frames: one every few steps, and one at its end."""
    tracks: dict[Episode, list[Data]] = {episode: [] for episode in episodes}

    def keep(row: int, episode: Episode) -> None:
        if episode.outcome:
            probe.look_again(row, episode)
        elif episode.steps % _STEPS_PER_FRAME:
            return
        frame = {"pose": frames.pose(episode)}
        if inside:
            frame["inside"] = probe.read(row, episode)
        tracks[episode].append(frame)

    for row, episode in run_episodes(probe, episodes, keep):
        keep(row, episode)
    return list(tracks.values())


def write_replay(
    subject: Subject,
    seeds: Sequence[int],
    condition: Condition,
    path: PathLike,
    rivals: Sequence[Subject] = (),
) -> list[dict[str, Any]]:
    """Drive up to `MAX_EPISODES` seeds, save their page, and return the subject's summaries.

    The episodes are those that `evaluate` scores, step for step. Each rival drives them too.
    """
    if not 0 < len(seeds) <= MAX_EPISODES:
        raise InputError(f"a replay holds from 1 to {MAX_EPISODES} episodes, not {len(seeds):,}")
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a replay is a web page, so its name must end in .html, unlike {path}")

    def fresh() -> list[Episode]:
        return [Episode(seed, condition) for seed in seeds]

    with atomic_path(path) as scratch:
        scratch.touch()  # A folder that cannot be written fails before the driving.
        probe, episodes = frames.Probe(subject, BATCH), fresh()
        tracks = _record(probe, episodes, inside=True)
        races = [_record(frames.Probe(rival, BATCH), fresh(), inside=False) for rival in rivals]
        summaries = [episode.summary() for episode in episodes]
        data: Data = {
            "setup": {
                **probe.setup(rivals),
                "condition": condition.label,
                "steps_per_frame": _STEPS_PER_FRAME,
                "episodes": [
                    {"scene": frames.scene(episode), "end": frames.pose(episode)}
                    for episode in episodes
                ],
            }
        }
        for index, track in enumerate(tracks):
            data[f"tracks-{index}"] = [track, *(race[index] for race in races)]
        scratch.write_text(build_page("replay", data), "utf-8", newline="\n")
    return summaries
