"""Three generated scenes, of which one is a collision, shown to both presets."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from ._shared import plots
from ._shared.frames import open_frames, to_rgb
from ._shared.stimuli.scenes import Body, Scene, approaching, view
from .clips import detect, scan
from .detector import Detector
from .figures import draw_score
from .outputs import marked, overlay

_FPS, _SECONDS = 30, 2.5


def _marble() -> np.ndarray:
    """A background with edges at many scales and angles."""
    noise = np.random.default_rng(0).standard_normal((400, 480))
    field = sum(sigma**1.7 * gaussian_filter(noise, sigma) for sigma in (2, 6, 18))
    return 0.62 + 0.25 * np.sin(2.5 * field / np.std(field))


def run_demo(out: Path) -> tuple[list[Path], dict[str, dict[str, bool]]]:
    """Write a picture and a video. Return their paths, and which preset raised which alarm."""
    ground, path = view(_marble()), approaching(0.1, _SECONDS, 0.3, -0.05)
    bodies = {
        "approaching": Body(path, 0.05),
        "receding": Body(lambda t: path(_SECONDS - 0.15 - t), 0.05),
        "passing": Body(lambda t: (1.6 * (t - _SECONDS / 2), 0.0, 0.2), 0.05),
    }
    figure, axes = plots.new_figure(2, 3, size_in=(10, 4.4), sharey="row")
    video, alarmed = out / "approach.mp4", {}
    for (name, body), shown, upper, lower in zip(bodies.items(), (63, 9, 42), *axes, strict=True):
        clip = list(Scene(ground, _SECONDS, body).film(fps=_FPS))
        results = {p: detect(clip, fps=_FPS, preset=p, trace=True) for p in ("default", "paper")}
        alarmed[name] = {preset: bool(result.alarms) for preset, result in results.items()}
        for preset, result in results.items():
            assert result.trace is not None
            draw_score(lower, result.trace, label=preset)
        detector = Detector(_FPS)
        readings = [detector.step(frame) for frame in clip[: shown + 1]]
        upper.imshow(marked(to_rgb(clip[shown]), readings[-1]))
        upper.set_title(f"{name}, at {shown / _FPS:.1f} s")
        upper.set_axis_off()
        lower.set(xlabel="time (s)", yscale="symlog", ylim=(0, 30))
        lower.set_yticks([0, 1, 3, 10], ["0", "1", "3", "10"])
        if name == "approaching":
            with open_frames(clip, _FPS) as frames, overlay(video, _FPS) as observer:
                scan(frames, Detector(), observers=[observer])
    axes[1, 0].set_ylabel("score (alarm at 1)")
    axes[1, 0].legend(loc="upper left", title="preset", frameon=False)
    return [plots.save_figure(figure, out / "demo.png", dpi=100), video], alarmed
