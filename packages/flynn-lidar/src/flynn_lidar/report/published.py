"""The figures that "Fly Whiskers Meet LiDAR" reports, to set beside ours."""

from typing import Any

from ..evaluation.protocol import BLACKOUTS, FLICKERS, MATRIX

NAMES = {
    "flynn-lidar": "FLYNN-LiDAR",
    "flynn": "FLYNN",
    "efficientnet": "EfficientNet",
    "mobilenet": "MobileNet",
    "small-world": "SmallWorld",
}
LIDAR_BASELINES = ("efficientnet", "mobilenet", "small-world")

# Table I, in the order of MATRIX.
_SUCCESS = {
    "flynn-lidar": (96.6, 73.4, 91.6, 64.6, 58.4, 83.8, 55.0, 74.4, 45.2, 44.2),
    "flynn": (95.2, 83.4, 81.0, 53.4, 29.2, 95.2, 82.8, 81.2, 54.6, 29.0),
    "efficientnet": (95.2, 59.2, 66.0, 44.6, 0.0, 84.2, 55.2, 57.6, 36.0, 0.0),
    "mobilenet": (86.6, 85.4, 62.6, 56.6, 0.0, 83.8, 74.8, 55.4, 41.2, 0.0),
    "small-world": (88.8, 71.0, 64.2, 53.0, 7.4, 71.4, 37.4, 59.8, 36.2, 26.8),
}
_COLLISIONS = {
    "flynn-lidar": (2.3, 26.7, 4.9, 40.1, 11.4, 19.3, 67.6, 32.3, 80.5, 36.4),
    "flynn": (2.0, 4.8, 6.7, 13.9, 49.4, 1.8, 6.0, 5.7, 17.4, 49.2),
    "efficientnet": (8.3, 58.6, 55.6, 47.4, 4.9, 8.6, 63.4, 67.3, 67.7, 9.7),
    "mobilenet": (7.7, 19.8, 66.2, 65.3, 5.3, 8.6, 36.6, 58.6, 21.9, 16.3),
    "small-world": (5.0, 28.5, 45.6, 51.5, 4.7, 35.6, 93.2, 74.1, 106.3, 44.9),
}


def _by_cell(
    table: dict[str, tuple[Any, ...]], conditions: list[Any]
) -> dict[tuple[str, str], float]:
    return {
        (model, condition.label): value
        for model, values in table.items()
        for condition, value in zip(conditions, values, strict=True)
        if value is not None
    }


# The text gives only some of the blackout and flicker cells.
SUCCESS_PERCENT = (
    _by_cell(_SUCCESS, MATRIX)
    | _by_cell(
        {"flynn-lidar": (65.2, 72.4, 83.6, 87.6), "mobilenet": (58.0, 52.8, None, 76.8)}, BLACKOUTS
    )
    | _by_cell({"flynn-lidar": (93.6, 89.6)}, FLICKERS)
)
COLLISIONS = _by_cell(_COLLISIONS, MATRIX) | _by_cell({"flynn-lidar": (3.9, 9.3)}, FLICKERS)

# Millions of parameters and of MACs, then millijoules an episode with full vision and blind.
COST = {
    "flynn-lidar": (4.08, 3.93, 5.9, 6.9),
    "flynn": (4.08, None, None, None),
    "efficientnet": (5.29, 18.10, 30.9, 19.7),
    "mobilenet": (3.99, 11.58, 18.5, 23.5),
    "small-world": (5.76, 5.61, 9.1, 8.3),
}
# The superposition cosine with LiDAR on and off, then the Fisher score.
GEOMETRY = {
    "flynn-lidar": (0.9955, 0.9859, 1.07),
    "flynn": (0.9616, 0.9633, None),
    "small-world": (0.9697, 0.9375, 2.90),
}
