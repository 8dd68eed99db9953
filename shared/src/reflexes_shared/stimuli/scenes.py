"""Approaches and their look-alikes, drawn over photographs.

A scene is a function of time, so it can be filmed at any size and rate. Lengths are in picture
heights from the picture's centre, x rightward and y downward. The picture is 60 degrees high.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

FOCAL_LENGTH = 0.5 / np.tan(np.radians(30))
APPROACHES = ("dark", "light", "textured", "off-centre", "moving-camera")
SAFE = (
    "recede",
    "translate",
    "pan",
    "shake",
    "grating",
    "lighting",
    "noise",
    "onset",
    "drive",
)

Picture = NDArray[np.floating]
Layer = Callable[[Picture, Picture, float], Picture]
"""Grey levels from 0 to 1, given a row of x, a column of y and the time."""


@dataclass(frozen=True)
class Body:
    """A disc or box in front of the background."""

    place: Callable[[float], tuple[float, float, float]]  # x, y and half-width at a time
    surface: float | Picture  # a grey level or a photograph
    is_round: bool = True
    tallness: float = 1.0

    def draw(self, picture: Picture, x: Picture, y: Picture, time_s: float) -> Picture:
        """Paint over ``picture``, with edges one pixel soft."""
        centre_x, centre_y, radius = map(float, self.place(time_s))
        across, down = x - centre_x, y - centre_y
        if self.is_round:
            outside = np.hypot(across, down) - radius
        else:
            outside = np.maximum(np.abs(across) - radius, np.abs(down) - radius * self.tallness)
        cover = np.clip(0.5 - outside * len(y), 0, 1)
        surface = self.surface
        if isinstance(surface, np.ndarray):
            surface = _sample(surface, across / (2 * radius), down / (2 * radius))
        return picture + cover * (surface - picture)


@dataclass(frozen=True)
class Scene:
    """A background, perhaps a body before it, and the camera's faults."""

    background: Layer
    duration_s: float
    body: Body | None = None
    contact_s: float | None = None  # None where nothing hits the camera
    light: Callable[[float], float] = lambda time_s: 1.0
    noise: float = 0.0  # standard deviation in grey levels of 255

    def picture(self, time_s: float, shape: tuple[int, int]) -> NDArray[np.uint8]:
        """One frame of ``shape`` (height, width)."""
        height, width = shape
        x = (np.arange(width, dtype=np.float32)[None] - (width - 1) / 2) / height
        y = (np.arange(height, dtype=np.float32)[:, None] - (height - 1) / 2) / height
        picture = self.background(x, y, time_s)
        if self.body:
            picture = self.body.draw(picture, x, y, time_s)
        grey = np.broadcast_to(picture * (255 * float(self.light(time_s))), shape)
        if self.noise:
            rng = np.random.default_rng(round(time_s * 1e6))
            grey = grey + self.noise * rng.standard_normal(shape, np.float32)
        return np.clip(grey + 0.5, 0, 255).astype(np.uint8, order="C")

    def film(
        self, shape: tuple[int, int] = (240, 432), fps: float = 30.0
    ) -> Iterator[NDArray[np.uint8]]:
        """Every frame before the scene ends."""
        for index in range(int(np.ceil(self.duration_s * fps - 1e-6))):
            yield self.picture(index / fps, shape)


def approaching(
    l_over_v_s: float, contact_s: float, x: float = 0.0, y: float = 0.0, miss: float = 0.0
) -> Callable[[float], tuple[float, float, float]]:
    """The path of a body that comes from (x, y) at constant speed, ``miss`` radii to the right."""

    def place(time_s: float) -> tuple[float, float, float]:
        radius = FOCAL_LENGTH * l_over_v_s / max(contact_s - time_s, 1e-3)
        return x + miss * radius, y, radius

    return place


def random_scene(kind: str, seed: int, photos: Sequence[NDArray[np.uint8]]) -> Scene:
    """Draw one scene of a kind in `APPROACHES` or `SAFE`, over one of the grey ``photos``."""
    kinds = APPROACHES + SAFE
    if kind not in kinds:
        raise InputError(f"there is no scene {kind!r}; choose from {', '.join(kinds)}")
    rng = np.random.default_rng([seed, kinds.index(kind)])
    photo, other = (photos[i] / np.float32(255) for i in rng.choice(len(photos), 2, replace=False))
    scene = Scene(view(photo), duration_s=rng.uniform(2, 3), noise=rng.choice([0.0, 2.0]))
    surface = {"dark": rng.uniform(0, 0.12), "light": rng.uniform(0.88, 1), "textured": other}
    chosen = kind if kind in surface else rng.choice(list(surface))
    l_over_v_s = float(np.exp(rng.uniform(np.log(0.02), np.log(0.2))))
    x, y, miss = rng.uniform(-1, 1, 3) * (0.55, 0.3, 0.6) * (1 if kind == "off-centre" else 0.2)
    path = approaching(l_over_v_s, scene.duration_s, x, y, miss)
    body = Body(path, surface[chosen], is_round=rng.random() < 0.5)
    if kind == "moving-camera":
        gaze = _pan(rng, rng.uniform(0.05, 0.3)) if rng.random() < 0.5 else _shake(rng, 0.004)
        scene = replace(scene, background=view(photo, gaze))
    if kind in APPROACHES:
        return replace(scene, body=body, contact_s=scene.duration_s)
    return _made_safe(kind, rng, scene, body, photo, other)


def _made_safe(
    kind: str, rng: np.random.Generator, scene: Scene, body: Body, photo: Picture, other: Picture
) -> Scene:
    middle_s = scene.duration_s / 2
    match kind:
        case "recede":
            back = replace(body, place=lambda t: body.place(scene.duration_s - t - 0.03))
            return replace(scene, body=back)
        case "translate":
            slide, radius = _pan(rng, rng.uniform(0.5, 5)), rng.uniform(0.05, 0.35)
            tallness = 1.0 if body.is_round else rng.choice([1.0, 20.0])
            passing = replace(
                body, place=lambda t: (*slide(t - middle_s), radius), tallness=float(tallness)
            )
            return replace(scene, body=passing)
        case "pan":
            return replace(scene, background=view(photo, _pan(rng, rng.uniform(0.1, 3))))
        case "shake":
            return replace(scene, background=view(photo, _shake(rng, rng.uniform(0.003, 0.03))))
        case "grating":
            return replace(scene, background=_grating(rng))
        case "lighting":
            depth, hertz = rng.uniform(0.3, 0.85), rng.uniform(0.5, 10)
            lights = (
                lambda t: 1 + depth * np.sin(2 * np.pi * hertz * t),
                lambda t: 1 + depth * np.sign(np.sin(hertz * t + 1)),
                lambda t: 1 + depth * np.clip(hertz * (t - middle_s), -1, 1),
                lambda t: 1 - depth * np.clip(hertz * (t - middle_s), -1, 1),
            )
            return replace(scene, light=lights[rng.integers(len(lights))])
        case "noise":
            return replace(scene, noise=rng.uniform(5, 50))
        case "onset":  # A clip that starts black, then cuts to another picture half-way.
            first, second = view(photo), view(other)
            return replace(
                scene,
                background=lambda x, y, t: (first if t < middle_s else second)(x, y, t),
                light=lambda t: float(t > 0),
            )
        case _:
            return replace(scene, background=_street(rng, photo, other))


def _sample(photo: Picture, x: Picture, y: Picture) -> Picture:
    """Look up a photograph one unit high, centred on the origin and mirrored without end."""

    def neighbours(at: Picture, size: int) -> tuple[NDArray[np.intp], NDArray[np.intp], Picture]:
        at = np.abs((at * len(photo) + (size - 1) * 1.5) % (2 * size - 2) - (size - 1))
        low = np.minimum(at.astype(np.intp), size - 2)
        return low, low + 1, (at - low).astype(np.float32)

    (left, right, across), (top, bottom, down) = map(neighbours, (x, y), photo.shape[::-1])
    if x.shape[0] == y.shape[1] == 1:  # An upright view is separable, and ten times faster so.
        rows = photo[top[:, 0]] * (1 - down) + photo[bottom[:, 0]] * down
        return rows[:, left[0]] * (1 - across) + rows[:, right[0]] * across
    upper = photo[top, left] * (1 - across) + photo[top, right] * across
    lower = photo[bottom, left] * (1 - across) + photo[bottom, right] * across
    return upper * (1 - down) + lower * down


def view(photo: Picture, gaze: Callable[[float], Sequence[float]] = lambda t: (0, 0)) -> Layer:
    """A photograph (grey levels from 0 to 1) as a background, seen where ``gaze`` points."""

    def layer(x: Picture, y: Picture, time_s: float) -> Picture:
        right, down = map(float, gaze(time_s))
        return _sample(photo, 0.6 * (x + right), 0.6 * (y + down))

    return layer


def _pan(rng: np.random.Generator, speed: float) -> Callable[[float], tuple[float, float]]:
    angle = rng.uniform(0, 2 * np.pi)
    return lambda t: (speed * t * np.cos(angle), speed * t * np.sin(angle))


def _shake(rng: np.random.Generator, size: float) -> Callable[[float], Sequence[float]]:
    hertz, phase = rng.uniform(1, 12, (2, 3)), rng.uniform(0, 2 * np.pi, (2, 3))
    return lambda t: size * np.sin(2 * np.pi * hertz * t + phase).sum(axis=1)


def _grating(rng: np.random.Generator) -> Layer:
    angle, cycles, hertz = rng.uniform(0, np.pi), rng.uniform(1.5, 16), rng.uniform(0.5, 12)
    angle = rng.choice([0, np.pi / 2, angle])
    across, down = float(cycles * np.cos(angle)), float(cycles * np.sin(angle))
    sharpness = float(rng.choice([1, 8]))

    def layer(x: Picture, y: Picture, time_s: float) -> Picture:
        wave = np.sin(2 * np.pi * (across * x + down * y - hertz * time_s))
        return 0.5 + 0.45 * np.clip(sharpness * wave, -1, 1)

    return layer


def _street(rng: np.random.Generator, walls: Picture, ground: Picture) -> Layer:
    """Driving down a clear street: everything expands, and nothing is in the way."""
    speed, (left, right), tall = rng.uniform(4, 14), rng.uniform(3, 8, 2), rng.uniform(2, 10)
    eye_height, haze_m = 1.3, 40.0

    def layer(x: Picture, y: Picture, time_s: float) -> Picture:
        to_wall = np.where(x < 0, left, right).astype(np.float32) / (np.abs(x) + 1e-6)
        to_ground = eye_height / np.maximum(y, 1e-6)
        reach = np.minimum(to_wall, to_ground)
        along = (reach * float(FOCAL_LENGTH) + speed * time_s) / 30
        grey = np.where(
            to_wall < to_ground,
            _sample(walls, along, reach * y / 15),
            _sample(ground, reach * x / 15, along),
        )
        clear = np.exp(-reach / haze_m) * (-reach * y < tall)
        return 0.7 + clear * (grey - 0.7)

    return layer
