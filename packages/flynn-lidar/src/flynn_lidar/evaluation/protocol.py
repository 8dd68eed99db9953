"""The paper's conditions and seeds."""

from ..world.faults import VISION_STATES, Condition

Job = tuple[Condition, int]

PAPER_SEEDS = (*range(250), *range(1000, 1500, 2))
BLACKOUT_ONSETS_S = (0, 2, 4, 6)
FLICKER_DUTIES = (0.25, 0.5)
GEOMETRY_SEEDS = 100


def matrix_row(*, lidar: bool) -> list[Condition]:
    """Four vision states, then new textures."""
    eyes = [Condition(vision, lidar) for vision in VISION_STATES]
    return [*eyes, Condition(lidar=lidar, textures="ood")]


MATRIX = [*matrix_row(lidar=True), *matrix_row(lidar=False)]
BLACKOUTS = [Condition(blackout_s=onset_s) for onset_s in BLACKOUT_ONSETS_S]
FLICKERS = [Condition(flicker_duty=duty) for duty in FLICKER_DUTIES]
GEOMETRY = [condition for condition in MATRIX if condition.textures == "train"]
REFERENCE = [
    *matrix_row(lidar=True),
    Condition(lidar=False),
    Condition("blind", scanner="realistic"),
]

# Each set of cells, as conditions with how many of the paper's seeds they get.
CELLS = {
    "paper": [(MATRIX, 500), (BLACKOUTS + FLICKERS, 250)],
    "lidar-on": [(matrix_row(lidar=True), 250)],
    "reference": [(REFERENCE, 500)],
    "silencing": [([Condition(), Condition("blind"), Condition(lidar=False)], 100)],
    "full": [([Condition()], 500)],
}


def jobs_for(cells: str, max_seeds: int) -> list[Job]:
    return [
        (condition, seed)
        for conditions, seeds in CELLS[cells]
        for condition in conditions
        for seed in PAPER_SEEDS[: min(seeds, max_seeds)]
    ]
