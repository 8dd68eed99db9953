"""Every feature through each interface, small and large, beside only decoding its input."""

from benchmarks import harness  # isort: skip

import tempfile
from pathlib import Path

from benchmarks.harness import Case, python
from benchmarks.lgmd.videos import DECODE, video
from reflexes_shared.tables import write_csv

STREAM = """
import av, locust_lgmd
detector = locust_lgmd.Detector()
for frame in av.open({path!r}).decode(video=0):
    detector.step(frame.to_ndarray(format="gray"))
"""


def cases(out: Path) -> list[Case]:
    small = video(144 if harness.QUICK else 360, 2)
    large, long = (small, small) if harness.QUICK else (video(2160, 4, 0), video(144, 3600, 0))
    clips = 2 if harness.QUICK else 40
    for index in range(clips):
        (out / f"{index}.mp4").write_bytes(small.read_bytes())
    labels = [{"label": "safe"}, {"label": "collision", "contact_frame": 59}]
    write_csv(out / "clips.csv", ({"file": f"{i}.mp4"} | labels[i % 2] for i in range(clips)))

    def case(feature: str, size: str, path: Path, *words: str | Path, times: int = 1) -> Case:
        interface = "command" if words[0] == "locust-lgmd" else "python"
        peer = python(DECODE.format(path=str(path)) * times)
        return Case(feature, interface, size, words, "PyAV, decoding only", peer)

    def called(call: str, path: Path) -> harness.Command:
        return python(f"import locust_lgmd; locust_lgmd.{call.format(repr(str(path)))}")

    detect = ("locust-lgmd", "detect")
    files = ("--csv", out / "a.csv", "--plot", out / "a.png")
    sweep = ["locust-lgmd", "experiment", "experiment=noise", "experiment.detector=paper,default"]
    evaluate = ("locust-lgmd", "evaluate", out / "clips.csv")
    every = [
        case("detect", "360p, 2 s", small, *detect, small),
        case("detect", "4K, 4 s", large, *called("detect({})", large)),
        case("detect, paper", "4K, 4 s", large, *detect, large, "--preset", "paper"),
        case("step", "4K, 4 s", large, *python(STREAM.format(path=str(large)))),
        case("overlay", "360p, 2 s", small, *detect, small, "--overlay", out / "a.mp4"),
        case("overlay", "4K, 4 s", large, *detect, large, "--overlay", out / "a.mp4"),
        case("evaluate", f"{clips} clips of 360p, 2 s", small, *evaluate, times=clips),
        Case("demo", "command", "", ["locust-lgmd", "demo", "--out", out]),
        Case("noise", "sweep", "2 jobs", [*sweep, "-m", f"hydra.sweep.dir={out}/sweep"]),
        case("detect, csv and plot", "144p, an hour", long, *detect, long, *files),
    ]
    return every[:1] if harness.QUICK else every


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        harness.save("lgmd/wide", harness.wide(cases(Path(out))))


if __name__ == "__main__":
    main()
