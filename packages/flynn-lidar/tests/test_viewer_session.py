"""A visitor's simulation and its messages, with no server."""

import base64
import json

import numpy as np
import pytest

from flynn_lidar._shared.errors import InputError
from flynn_lidar.evaluation.runner import run_episodes
from flynn_lidar.evaluation.subjects import load_subject
from flynn_lidar.viewer.frames import Probe
from flynn_lidar.viewer.messages import obey
from flynn_lidar.viewer.session import Session
from flynn_lidar.world.episode import MAX_STEPS, Episode
from flynn_lidar.world.faults import Condition
from flynn_lidar.world.layout import OBSTACLE_LIMIT_M, Layout


@pytest.fixture(scope="module")
def driver():
    return load_subject()


def start(subject, seed=0, **faults):
    return Session(subject, [load_subject("reflex")], seed, Condition(**faults))


def tell(session, do, **fields):
    obey(session, json.dumps({"do": do, **fields}))


def advance(session, steps):
    for _ in range(steps):
        session.advance()


def unpack(text):
    return np.frombuffer(base64.b64decode(text), np.uint8) / 127.5 - 1


def test_an_untouched_session_drives_the_seeds_episode(driver):
    faults = {"scanner": "realistic", "flicker_duty": 0.5, "flicker_period_s": 1}
    ((_, expected),) = run_episodes(driver.pilot(1), [Episode(3, Condition(**faults))])
    session = start(driver, 3, **faults)
    tell(session, "rival", value=0)
    advance(session, expected.steps)
    assert session.lanes[0].episode.summary() == expected.summary()
    assert np.array_equal(session.lanes[0].episode.robot.data.qpos, expected.robot.data.qpos)


def test_neurons_are_reported_by_class_and_side(driver):
    policy, graph = driver.policy, driver.policy.graph
    probe, pilot, episode, states = Probe(driver, 1), driver.pilot(1), Episode(0), []
    for _ in range(5):
        probe.commands({0: episode})
        command = pilot.commands({0: episode})[0]
        states.append(policy.whole_state(pilot.state, 0).numpy().copy())
        episode.step(*command)
    anatomy, shown = probe.setup([])["anatomy"], probe.read(0, episode)
    sides = "left", "right"
    groups = [graph.select(f"{name}:{side}") for name in anatomy["classes"] for side in sides]
    assert sum(anatomy["class_sizes"]) == graph.neurons
    for measure, values in ("level", states[-1]), ("change", states[-1] - states[-2]):
        assert shown[measure] == pytest.approx([abs(values[g]).mean() for g in groups], abs=1e-5)
    assert unpack(shown["whiskers"]) == pytest.approx(states[-1][graph.whiskers()], abs=0.005)
    on_left = np.isin(graph.whiskers(), graph.select("left"))
    assert np.array_equal(np.array(anatomy["whisker_bearings_rad"]) > 0, on_left)
    left_first = graph.side[graph.descending()].argsort(kind="stable")
    scores = policy.standardise(pilot.features[0]).numpy()[left_first]
    assert 3 * unpack(shown["descending"]) == pytest.approx(scores.clip(-3, 3), abs=0.02)


def test_a_tour_goes_on_to_the_next_seed_with_the_same_faults():
    session = start(load_subject("teacher"), vision="blind")
    advance(session, 450)
    assert session.lanes[0].episode.seed == 1
    assert session.lanes[0].episode.condition.vision == "blind"


def test_off_tour_the_robot_follows_the_goal_past_the_time_limit():
    session = start(load_subject("teacher"))
    tell(session, "switch", name="touring", on=False)
    episode = session.lanes[0].episode
    for x_m, y_m in episode.layout.goal.tolist(), episode.layout.start.tolist(), (6, -6):
        tell(session, "goal", x_m=x_m, y_m=y_m)
        assert session.running
        advance(session, MAX_STEPS)
        assert episode.outcome == "success"
        assert not session.running
    assert episode.steps > MAX_STEPS


def test_edits_reach_both_lanes_stay_inside_and_survive_a_restart():
    session = start(load_subject("teacher"))
    tell(session, "rival", value=0)
    tell(session, "obstacle", index=4, x_m=-50, y_m=50)
    tell(session, "goal", x_m=0, y_m=0)
    for _ in range(2):
        assert len(session.lanes) == 2
        for lane in session.lanes:
            layout = lane.episode.layout
            assert layout.obstacles[4].tolist() == [-OBSTACLE_LIMIT_M, OBSTACLE_LIMIT_M]
            assert layout.goal.tolist() == [0, 0]
        tell(session, "restart")
    assert not session.touring
    tell(session, "seed", text="0")
    assert np.array_equal(session.lanes[0].episode.layout.goal, Layout.from_seed(0).goal)


def test_nothing_can_be_put_on_top_of_anything():
    session = start(load_subject("teacher"))
    tell(session, "rival", value=0)
    advance(session, 200)
    before = session.frame()
    scene = before["scene"]
    robots = [(pose["x_m"], pose["y_m"]) for pose in before["poses"]]
    for x_m, y_m in *robots, scene["start"], scene["goal"], scene["obstacles"][1]:
        with pytest.raises(InputError, match="no room"):
            tell(session, "obstacle", index=0, x_m=x_m + 0.1, y_m=y_m)
    with pytest.raises(InputError, match="no room"):
        tell(session, "goal", x_m=scene["obstacles"][1][0], y_m=scene["obstacles"][1][1])
    assert session.frame() == before


@pytest.mark.parametrize(
    ("name", "on", "label"),
    [
        ("left_eye", False, "left-off+blackout-2s"),
        ("right_eye", False, "right-off+blackout-2s"),
        ("lidar", False, "full+no-lidar+blackout-2s"),
        ("scanner", True, "full+realistic+blackout-2s"),
        ("flicker", True, "full+blackout-2s+flicker-0.5-of-1s"),
        ("blackout", False, "full"),
    ],
)
def test_each_switch_sets_and_clears_its_fault_in_both_lanes(name, on, label):
    session = start(load_subject("teacher"), blackout_s=2)
    tell(session, "rival", value=0)
    for state, expected in (on, label), (not on, "full+blackout-2s"):
        tell(session, "switch", name=name, on=state)
        assert [lane.episode.condition.label for lane in session.lanes] == [expected] * 2
        assert session.frame()["switches"][name] == state


@pytest.mark.parametrize(
    "text",
    [
        "",
        b"\xff",
        "[]",
        "7",
        '{"do": []}',
        '{"do": "fly"}',
        '{"do": "step", "times": 9}',
        '{"do": "goal", "x_m": 1}',
        '{"do": "goal", "x_m": NaN, "y_m": 0}',
        '{"do": "goal", "x_m": "1", "y_m": 0}',
        '{"do": "obstacle", "index": -1, "x_m": 0, "y_m": 0}',
        '{"do": "obstacle", "index": true, "x_m": 0, "y_m": 0}',
        '{"do": "seed", "text": "-1"}',
        '{"do": "seed", "text": "9999999999999999999"}',
        '{"do": "speed", "value": 0}',
        '{"do": "rival", "value": 1}',
        '{"do": "textures", "value": "plaid"}',
        '{"do": "switch", "name": "speed", "on": false}',
    ],
)
def test_a_bad_message_is_refused_and_changes_nothing(text):
    session = start(load_subject("teacher"))
    before = session.frame()
    with pytest.raises(InputError):
        obey(session, text)
    assert session.frame() == before


def test_huge_numbers_keep_their_meaning():
    session = start(load_subject("teacher"))
    tell(session, "goal", x_m=-(10**150), y_m=10**30)
    assert session.frame()["scene"]["goal"] == [-OBSTACLE_LIMIT_M, OBSTACLE_LIMIT_M]
    tell(session, "seed", text=str(2**63 - 1))
    assert session.frame()["scene"]["seed"] == str(2**63 - 1)
    tell(session, "next")
    assert session.frame()["scene"]["seed"] == "0"
