"""The messages that the live page may send, such as ``{"do": "speed", "value": 0.5}``."""

import json
from collections.abc import Callable
from types import NoneType

from .._shared.errors import InputError
from .session import Session

# Also keeps a message too short to nest past Python's limit, or to hold an int past a float's.
MAX_MESSAGE_BYTES = 256

_NUMBER = (int, float)
_ACTIONS: dict[str, tuple[Callable[..., None], dict[str, tuple[type, ...]]]] = {
    "step": (Session.step, {}),
    "restart": (Session.restart, {}),
    "next": (Session.next_seed, {}),
    "seed": (Session.set_seed, {"text": (str,)}),
    "speed": (Session.set_speed, {"value": _NUMBER}),
    "rival": (Session.set_rival, {"value": (NoneType, int)}),
    "textures": (Session.set_textures, {"value": (str,)}),
    "switch": (Session.switch, {"name": (str,), "on": (bool,)}),
    "goal": (Session.move_goal, {"x_m": _NUMBER, "y_m": _NUMBER}),
    "obstacle": (Session.move_obstacle, {"index": (int,), "x_m": _NUMBER, "y_m": _NUMBER}),
}


def obey(session: Session, text: str | bytes) -> None:
    """Carry out a message, or raise `InputError` and change nothing."""
    try:
        fields = json.loads(text)
        name = fields.pop("do")
        action, kinds = _ACTIONS[name]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"a message is JSON whose `do` is one of {', '.join(_ACTIONS)}") from None
    # Exact types, since True would pass for an int.
    if fields.keys() != kinds.keys() or any(type(fields[key]) not in kinds[key] for key in kinds):
        wanted = ", ".join(f"{key} ({kind[-1].__name__})" for key, kind in kinds.items())
        raise InputError(f"`{name}` takes {wanted or 'nothing'}")
    action(session, **fields)
