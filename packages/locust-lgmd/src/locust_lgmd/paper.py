"""The paper's network: hexagonal sampling, ON and OFF channels, a vote and a spiking neuron."""

import math
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from . import retina
from ._shared.errors import InputError
from ._shared.frames import Frame
from .circuit import Response, grey_levels
from .kernels import Map, medulla

REST_MV, THRESHOLD_MV, RESET_MV = -60.0, -50.0, -70.0
_MAX_CELLS = 1024
_INNER = np.s_[medulla.MARGIN : -medulla.MARGIN, medulla.MARGIN : -medulla.MARGIN]


@dataclass(frozen=True)
class Paper:
    """The settings behind ``preset="paper"``, named by the paper's symbols.

    ``theta=0`` removes self-inhibition; the last three fields make the other ablations.
    """

    rows: int = 100
    columns: int = 100
    t_ffi: float = 10.0
    c_on: float = 0.1
    c_off: float = -0.1
    t_on: float = 0.5
    t_off: float = 0.5
    theta: float = 0.5
    gamma: float = 3.0
    beta: float = 0.5
    alpha: float = 3.0
    decay: float = 0.1  # lambda
    tau_m_s: float = 0.1
    r_m_mv: float = 0.004  # Millivolts for each vote.
    lattice: Literal["hexagonal", "square"] = "hexagonal"
    lateral_inhibition: bool = True
    vote: bool = True  # If not, each cell meets the threshold alone.

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is float and not math.isfinite(value):
                raise InputError(f"{field.name} must be a finite number, not {value}")
        if min(self.t_ffi, self.tau_m_s, self.r_m_mv) <= 0 or not 0 <= self.decay < 1:
            raise InputError("t_ffi, tau_m_s and r_m_mv must be positive, and decay from 0 to 1")
        if not all(n in range(4, _MAX_CELLS + 1, 4) for n in (self.rows, self.columns)):
            raise InputError(f"rows and columns must be multiples of 4, up to {_MAX_CELLS}")
        if self.lattice not in ("hexagonal", "square"):
            raise InputError(f"lattice must be hexagonal or square, not {self.lattice!r}")

    def build(self, sensitivity: float) -> "PaperCircuit":
        return PaperCircuit(self, sensitivity)


class _Channel:
    """The ON or the OFF pathway: equations 8 to 24."""

    def __init__(self, settings: Paper, inside: Map, sign: float, clip: float, floor: float):
        self._settings, self._inside = settings, inside
        self._sign, self._clip, self._floor = sign, float(sign * clip), floor
        self.level = np.zeros_like(inside)
        self.excitation = self.lateral = self.own = self.summed = np.zeros_like(inside)
        self.population = np.zeros_like(inside)

    def votes(self, blurred: Map, omega: float) -> np.ndarray:
        s = self._settings
        total = medulla.rectify(blurred, self.level, self._sign, self._clip, float(s.decay))
        self.excitation, self.lateral, self.own, self.summed = medulla.inhibit(
            self.level,
            self.excitation,
            self._inside,
            *map(float, (s.theta, omega, s.gamma, s.beta)),
        )
        self.population = medulla.population(self.summed, self._inside) if s.vote else self.summed
        return self.population >= s.alpha * max(self._floor, total / (s.rows * s.columns))


class PaperCircuit:
    """The score is the potential that the neuron would have if it never reset: 1 at threshold."""

    def __init__(self, settings: Paper, sensitivity: float) -> None:
        self._settings, self._sensitivity = settings, sensitivity
        self._sample = retina.hexagonal if settings.lattice == "hexagonal" else retina.square
        self._inside = np.pad(np.ones((settings.rows, settings.columns), "f4"), medulla.MARGIN)
        self._on = _Channel(settings, self._inside, 1.0, settings.c_on, settings.t_on)
        self._off = _Channel(settings, self._inside, -1.0, settings.c_off, settings.t_off)
        self._blurred = np.zeros_like(self._inside)
        self._votes = np.zeros(self._inside.shape, bool)
        self._cells: Map | None = None
        self._time_s = self._next_ffi = self._ffi = self._current = self._score = 0.0
        self._omega, self._count, self._membrane_mv = 0.3, 0, REST_MV

    def update(self, frame: Frame) -> Response:
        s = self._settings
        before, dt_s = self._cells, frame.time_s - self._time_s
        self._cells = grey_levels(self._sample(frame.luma, s.rows, s.columns), frame)
        self._time_s = frame.time_s
        if before is None:
            return Response(0.0, False, membrane_mv=REST_MV)

        self._blurred, total = medulla.photoreceptors(self._cells, before, self._inside)
        self._ffi, self._next_ffi = self._next_ffi, total / self._cells.size
        self._omega = max(0.3, self._ffi / s.t_ffi) if s.lateral_inhibition else 0.0
        on, off = (channel.votes(self._blurred, self._omega) for channel in (self._on, self._off))
        self._votes = on | off
        count = int(np.count_nonzero(self._votes[_INNER]))
        self._current = max(0.0, count + (count - self._count) / dt_s / 0.8)
        self._count = count
        return self._fire(dt_s)

    def _fire(self, dt_s: float) -> Response:
        """Equations 27 and 28, solved exactly for a current held over the frame."""
        drive_mv = self._settings.r_m_mv * self._current
        moved = -math.expm1(-dt_s / self._settings.tau_m_s)
        self._score += moved * (drive_mv / (THRESHOLD_MV - REST_MV) - self._score)
        reached_mv = self._membrane_mv
        reached_mv += moved * (REST_MV + self._sensitivity * drive_mv - reached_mv)
        spike = reached_mv >= THRESHOLD_MV
        self._membrane_mv = RESET_MV if spike else reached_mv
        return Response(self._score, spike, membrane_mv=min(reached_mv, THRESHOLD_MV))

    def layers(self) -> dict[str, np.ndarray]:
        if self._cells is None:
            return {}
        maps = {"photoreceptors": self._blurred, "votes": self._votes}
        for name, channel in (("on", self._on), ("off", self._off)):
            maps |= {
                name: channel.level,
                f"excitation_{name}": channel.excitation,
                f"lateral_inhibition_{name}": channel.lateral,
                f"self_inhibition_{name}": channel.own,
                f"summation_{name}": channel.summed,
                f"population_{name}": channel.population,
            }
        numbers = {
            "ffi": self._ffi,
            "omega": self._omega,
            "vote_count": self._count,
            "current": self._current,
        }
        return (
            {"retina": self._cells}
            | {name: values[_INNER] for name, values in maps.items()}
            | {name: np.array(value) for name, value in numbers.items()}
        )
