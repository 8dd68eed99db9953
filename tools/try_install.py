"""Try the named packages as installed beside this interpreter, writing to the current folder."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import hydra
import paper

ROOT = paper.CONF.parent
# For each paper, a sweep that needs neither data nor extras.
SMOKE_SWEEPS = {"lgmd": "figure4_selectivity", "barlow": "worked_example", "flynn": "smoke"}


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(failure)


def files(folder: Path) -> set[Path]:
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if "__pycache__" not in path.parts}


def check_contents(package: str) -> None:
    """Nothing is lost to a build rule or .gitignore, and every config option composes."""
    module = package.replace("-", "_")
    spec = find_spec(module)
    if spec is None or spec.origin is None or Path(spec.origin).is_relative_to(ROOT):
        sys.exit(f"{package} is not installed outside the checkout")
    installed = Path(spec.origin).parent
    source = files(ROOT / "packages" / package / "src" / module)
    source |= {"_shared" / path for path in files(ROOT / "shared/src/reflexes_shared")}
    lost = source - files(installed) - {Path("_shared")}
    require(not lost, f"{package} lacks {sorted(map(str, lost))}")
    require(list(installed.parent.glob(f"{module}-*/licenses/LICENSE")), f"{package}: no licence")

    conf = installed / "conf"
    with hydra.initialize_config_dir(str(conf), version_base="1.3"):
        for option in conf.glob("*/**/*.yaml"):
            group = option.parent.relative_to(conf).as_posix()
            if group == "experiment":
                hydra.compose("config", [f"experiment={option.stem}"])
            else:
                hydra.compose(f"{group}/{option.stem}")

    heavy = "{'matplotlib', 'hydra', 'timm'} & set(sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys, {module}; print(*{heavy})"]
    )
    require(not loaded.split(), f"importing {module} loads {loaded.decode()}")


def check_commands(package: str) -> None:
    subprocess.run([Path(sys.executable).with_name(package), "demo"], check=True)
    require(list(Path("demo", package).glob("*.png")), f"{package} demo drew no picture")
    name = next(name for name, command in paper.COMMANDS.items() if command == package)
    sweep, out = SMOKE_SWEEPS[name], Path("runs", name).resolve()
    require(paper.run(name, sweep, out, paper.sweeps(name)[sweep]["quick"]), f"{sweep} failed")
    require(len((out / "results.csv").read_text().splitlines()) > 1, f"{sweep} gave no rows")


def main(packages: list[str]) -> None:
    if "flynn-lidar" not in packages:
        for heavy in ("torch", "mujoco"):
            require(not find_spec(heavy), f"a vision package pulled in {heavy}")
    for package in packages:
        check_contents(package)
        check_commands(package)
    modules = ", ".join(package.replace("-", "_") for package in packages)
    subprocess.run([sys.executable, "-c", f"import {modules}"], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
