"""The page as one file, with a content policy that lets it load nothing else."""

import base64
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any, Literal

_STATIC = Path(__file__).parent / "static"
_DRAWING = ("common.js", "arena.js", "eyes.js", "brain.js", "view.js")
_OWN = {"live": ("dragging.js", "live.js"), "replay": ("replay.js",)}


def _read(name: str) -> str:
    return (_STATIC / name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _data_block(name: str, value: Any) -> str:
    # With no "<", no text can end the element.
    text = json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'


def build_page(mode: Literal["live", "replay"], data: Mapping[str, Any]) -> str:
    """Each entry of ``data`` becomes a block of JSON, which the page parses when it needs it."""
    style = _read("style.css")
    script = "\n".join(_read(name) for name in (*_DRAWING, *_OWN[mode]))
    allowed = f"style-src {_digest(style)}; script-src {_digest(script)}; img-src data:"
    if mode == "live":
        allowed += "; connect-src 'self'"
    return Template(_read("page.html")).substitute(
        mode=mode,
        policy=f"default-src 'none'; base-uri 'none'; form-action 'none'; {allowed}",
        style=style,
        controls=_read(f"{mode}.html"),
        data="\n".join(_data_block(name, value) for name, value in data.items()),
        script=script,
    )
