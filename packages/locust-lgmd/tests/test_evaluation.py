import numpy as np
import pytest
from footage import approach, write_video
from hypothesis import given
from hypothesis import strategies as st

from locust_lgmd import InputError, detect, evaluate
from locust_lgmd.manifest import read_manifest
from locust_lgmd.scoring import Scores, best_threshold, cross_validate, summarise

TABLE = """file,label,contact_frame,group,ambiguous
clips/près.mp4,collision,44,a,false
clips/mirror.mp4,collision,44,b,
clips/away.mp4,safe,,a,false
clips/still.mp4,safe,,b,false
clips/absent.mp4,collision,,c,true
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, clip = tmp_path_factory.mktemp("labelled"), approach()
    (folder / "clips").mkdir()
    clips = {"près": clip, "mirror": clip[..., ::-1], "away": clip[::-1], "still": clip[[0] * 9]}
    for name, frames in clips.items():
        write_video(folder / f"clips/{name}.mp4", frames)
    return folder


def manifest(folder, text=TABLE, encoding="utf-8"):
    (folder / "manifest.csv").write_bytes(text.encode(encoding))
    return folder / "manifest.csv"


def clip(collision, peaks, group="g"):
    """Six seconds at 10 fps, with scores at the given seconds before the end."""
    score = np.zeros(61)
    for before_s, value in peaks.items():
        score[60 - round(10 * before_s)] = value
    return Scores("clip", group, collision, np.arange(61) / 10, score)


@pytest.mark.parametrize(
    ("collision", "before_s", "outcome", "alarms"),
    [
        (True, [0], "hit", 1),
        (True, [2], "hit", 1),
        (True, [2.1], "miss", 1),
        (True, [4, 1], "hit", 2),
        (True, [4.1, 1], "early", 2),
        (False, [], "quiet", 0),
        (False, [5.5, 5, 1], "false alarm", 2),
    ],
)
def test_verdicts(collision, before_s, outcome, alarms):
    scores = clip(collision, dict.fromkeys(before_s, 1))
    verdict = scores.judge(scores.score >= 1)
    assert (verdict.outcome, verdict.alarms) == (outcome, alarms)
    assert outcome != "hit" or verdict.warning_s == pytest.approx(before_s[0])


def test_the_papers_table_three_follows_from_its_counts():
    counts = [(True, 1, 35), (False, 1, 39), (True, 0, 7), (False, 0, 113)]
    clips = [clip(label, {1: peak}) for label, peak, count in counts for _ in range(count)]
    summary = summarise(clips, [c.judge(c.score >= 1) for c in clips])
    shares = [summary[name] for name in ("accuracy", "precision", "recall", "f1")]
    assert shares == pytest.approx([0.7629, 0.4730, 0.8333, 0.6035], abs=1e-4)
    assert summary["false_alarms_per_min"] == pytest.approx(39 / 15.2)


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 9), st.integers(0, 9)), max_size=9))
def test_no_threshold_beats_the_best(rows):
    clips = [clip(label, {1: peak, 5: early}) for label, peak, early in rows]
    clips += [clip(True, {1: 3}), clip(False, {1: 2})]

    def errors(threshold):
        return sum(c.judge(c.score >= threshold).outcome not in ("hit", "quiet") for c in clips)

    assert errors(best_threshold(clips)) == min(map(errors, np.arange(0.5, 10)))


def test_a_group_never_sets_its_own_threshold():
    peaks = {"a": (10, 1), "b": (10, 1), "c": (2, 1.5)}
    clips = [clip(i == 0, {1: p}, group) for group in peaks for i, p in enumerate(peaks[group])]
    assert 1.5 < best_threshold(clips) < 2
    assert [verdict.outcome for verdict in cross_validate(clips)][4:] == ["miss", "quiet"]
    assert cross_validate(clips[:2]) is None


def test_the_command_scores_and_its_suggestion_works(folder, report):
    dull = report("evaluate", manifest(folder), "--sensitivity", 0.01, "--csv", folder / "out.csv")
    assert [row["outcome"] for row in dull["clips"]] == ["miss", "miss", "quiet", "quiet"]
    assert dull["summary"]["precision"] is None and dull["cross_validated"]["accuracy"] == 1
    assert len((folder / "out.csv").read_text("utf-8").splitlines()) == 5
    tuned = evaluate(manifest(folder), sensitivity=dull["suggested_sensitivity"]).summary
    assert (tuned["tp"], tuned["tn"], tuned["auc"]) == (2, 2, 1)


def test_frames_after_contact_do_not_count(folder):
    first = detect(folder / "clips/près.mp4").spike_frames[0]
    for contact, outcome in ((first - 1, "miss"), (first, "hit")):
        text = f"file,label,contact_frame\nclips/près.mp4,collision,{contact}"
        found = evaluate(manifest(folder, text))
        assert found.clips[0]["outcome"] == outcome and found.suggested_sensitivity is None


def test_the_fps_column_corrects_a_wrong_rate(folder):
    text = "file,label,contact_frame,fps\nclips/près.mp4,collision,44,20"
    first = detect(folder / "clips/près.mp4", fps=20).spike_frames[0]
    assert evaluate(manifest(folder, text)).clips[0]["warning_s"] == pytest.approx(
        (44 - first) / 20
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE.replace("\n", "\r\n").replace("false", "FALSE"), "utf-8-sig"),
        (TABLE.replace(",", ";").replace("44", "44,0") + ";;;;\n", "cp1252"),
        (TABLE.replace(",", "\t").replace("/", "\\"), "utf-16"),
        (TABLE.replace("contact_frame", "Contact Frame").replace("safe,,a", " Safe ,,A"), "utf-8"),
    ],
)
def test_manifests_as_spreadsheets_save_them(folder, text, encoding):
    def meaning(path):
        return [(clip.path, clip.contact_frame, clip.group) for clip in read_manifest(path)]

    assert meaning(manifest(folder)) == meaning(manifest(folder, text, encoding))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("label", "class", "no column label"),
        ("collision,44,a", "crash,44,a", "line 2: label"),
        ("44,a", ",a", "line 2: a collision needs"),
        ("44,a", "1.5,a", "line 2: a collision needs"),
        ("44,a", "45,a", "line 2: contact_frame is 45"),
        ("mirror", "près", "line 3: .* already listed"),
        ("true", "false", "line 6: there is no file"),
        ("true", "maybe", "line 6: ambiguous"),
        ("clips/away.mp4", "clips", "line 4: a folder"),
        ("clips/près.mp4", "manifest.csv", "line 2: .*video"),
    ],
)
def test_bad_manifests_name_the_line(folder, old, new, message):
    with pytest.raises(InputError, match=message):
        evaluate(manifest(folder, TABLE.replace(old, new)))


@pytest.mark.parametrize("name", ["manifest.csv", "clips/away.mp4", "clips/unscored.mp4"])
def test_the_table_cannot_replace_an_input(folder, refusal, name):
    path = manifest(folder, TABLE.replace("absent", "unscored"))
    assert "input" in refusal("evaluate", path, "--csv", folder / name)
