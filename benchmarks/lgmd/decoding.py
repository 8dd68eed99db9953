"""`detect` on a minute of 1080p, beside only decoding it; and the start of the command."""

from benchmarks import harness  # isort: skip

from benchmarks.lgmd.videos import DECODE, video
from locust_lgmd import detect


def main() -> None:
    path = str(video(144, 2) if harness.QUICK else video(1080, 60))
    decode = DECODE.format(path=path)
    calls = {
        "python": lambda: detect(path),
        "python peer": lambda: exec(decode),
        "command": lambda: harness.measure(["locust-lgmd", "detect", path]),
        "command peer": lambda: harness.measure(harness.python(decode)),
        "start": lambda: harness.measure(["locust-lgmd", "detect", path, "--seconds", "0.1"]),
    }
    seconds = harness.side_by_side(calls, rounds=1 if harness.QUICK else 2)
    rows = [
        {
            "work": f"a minute of 1080p, {name}",
            "seconds": seconds[name],
            "decoding_s": seconds[f"{name} peer"],
            "speedup": seconds[f"{name} peer"] / seconds[name],
        }
        for name in ("python", "command")
    ]
    harness.save(
        "lgmd/decoding", [*rows, {"work": "three frames, command", "seconds": seconds["start"]}]
    )


if __name__ == "__main__":
    main()
