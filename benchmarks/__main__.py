"""Run the benchmarks one after another: one script for each claim, or the wide timing."""

import argparse
import subprocess
import sys

from reflexes_shared.tables import format_table, read_csv

from .harness import ROOT

TOOLS = ("lgmd", "barlow", "flynn")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("tool", nargs="?", choices=TOOLS, help="default: all three")
    parser.add_argument("--wide", action="store_true", help="every feature, interface and size")
    parser.add_argument("--quick", action="store_true", help="toy sizes; saves nothing")
    arguments = parser.parse_args()
    tools = [arguments.tool] if arguments.tool else TOOLS

    failed = []
    for tool in tools:
        for script in ["wide"] if arguments.wide else _claims(tool):
            module = f"benchmarks.{tool}.{script}"
            print(f"\n== {module}", flush=True)
            command = [sys.executable, "-m", module, *["--quick"] * arguments.quick]
            if subprocess.call(command, cwd=ROOT):
                failed.append(module)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    elif arguments.wide and not arguments.quick:
        rows = [
            {"tool": tool} | {key: cell for key, cell in row.items() if key != "machine"}
            for tool in tools
            for row in read_csv(ROOT / "benchmarks/results" / tool / "wide.csv")
        ]
        rows.sort(key=lambda row: float(row.get("speedup") or "inf"))
        print(f"\nWorst ratio first:\n{format_table(rows)}")
    return bool(failed)


def _claims(tool: str) -> list[str]:
    """The modules that run as scripts; the others are their helpers."""
    modules = sorted((ROOT / "benchmarks" / tool).glob("*.py"))
    scripts = (path for path in modules if '__name__ == "__main__"' in path.read_text("utf-8"))
    return [path.stem for path in scripts if path.stem != "wide"]


if __name__ == "__main__":
    sys.exit(main())
