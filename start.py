"""Run the demos or the tests with nothing but Python and pip.

    python3 start.py demo      run the three demos
    python3 start.py test      run every package's tests on this Python
    python3 start.py nox ...   run any nox session (see: python3 start.py nox --list)

Everything is installed under .nox/, so the Python that runs this is left as it was.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHONS = ("3.11", "3.12", "3.13")  # Hydra 1.3 does not run on 3.14.
RUNNING = f"{sys.version_info.major}.{sys.version_info.minor}"


def install_nox() -> Path:
    """Return the interpreter of an environment that has nox."""
    home = ROOT / ".nox" / f"_nox-{RUNNING}"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "ready").exists():
        # Debian's venv cannot install pip by itself, so the outer pip fills the environment.
        venv.create(home, clear=True, symlinks=os.name != "nt")
        pip = [sys.executable, "-m", "pip", "--python", str(python), "install", "--quiet"]
        if subprocess.call([*pip, "nox>=2025.2", "filelock"]):
            sys.exit("could not install nox; this needs pip 22.3 or later, and a package index")
        (home / "ready").touch()
    return python


def main(arguments: "list[str]") -> int:
    commands = {"demo": ["-s", "demo"], "test": ["-s", "tests", "--python", RUNNING], "nox": []}
    if not arguments or arguments[0] not in commands:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    if RUNNING not in PYTHONS:
        for python in filter(None, (shutil.which(f"python{version}") for version in PYTHONS)):
            if subprocess.run([python, "-m", "pip", "-V"], capture_output=True).returncode == 0:
                return subprocess.call([python, __file__, *arguments])
        sys.exit(f"Reflexes needs Python {PYTHONS[0]} to {PYTHONS[-1]}; this is {RUNNING}")
    nox = [str(install_nox()), "-m", "nox", *commands[arguments[0]], *arguments[1:]]
    return subprocess.call(nox, cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
