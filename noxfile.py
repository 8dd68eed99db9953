"""Every check and chore. `nox --list` names them; `python3 start.py nox ...` needs no install."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import nox
from filelock import FileLock

ROOT = Path(__file__).resolve().parent
PYTHONS = ["3.11", "3.12", "3.13"]
PAPERS = {"locust-lgmd": "lgmd", "barlow-ds": "barlow", "flynn-lidar": "flynn"}
PACKAGES = list(PAPERS)
LAUNCHERS = ["hydra-joblib-launcher", "hydra-submitit-launcher"]

nox.options.sessions = ["lint", "types", "tests"]
nox.options.reuse_venv = "yes"
nox.options.error_on_missing_interpreters = False


def folder(package: str) -> Path:
    return ROOT / "shared" if package == "shared" else ROOT / "packages" / package


def project(package: str) -> dict[str, Any]:
    return tomllib.loads((folder(package) / "pyproject.toml").read_text("utf-8"))["project"]


def install(session: nox.Session, *packages: str, bare: bool = False, bench: bool = False) -> None:
    """Install packages from the checkout, with their extras; `bench` holds benchmarks' peers."""
    targets, needs = [], []
    for package in packages:
        optional = project(package)["optional-dependencies"]
        extras = [] if bare else [extra for extra in optional if bench or extra != "bench"]
        targets.append(f"{folder(package)}[{','.join(extras)}]".removesuffix("[]"))
        needs += project(package)["dependencies"] + [n for e in extras for n in optional[e]]
    if any(need.startswith("torch") for need in needs):
        lend_torch(session, Path(session.bin, "python"))
    session.install("--no-compile", *targets)


def lend_torch(session: nox.Session, python: Path) -> None:
    """Put on an interpreter's path one copy of torch for each Python, as it weighs gigabytes."""
    ask = "import sys, sysconfig; print(sys.version_info.minor, sysconfig.get_path('purelib'))"
    minor, site = subprocess.check_output([python, "-c", ask], text=True).strip().split(" ", 1)
    store = ROOT / ".nox" / f"_torch-3.{minor}"
    with FileLock(f"{store}.lock"):
        if not (store / "ready").exists():
            session.log("Installing torch, once: up to 3 GB to download on Linux")
            shutil.rmtree(store, ignore_errors=True)
            # With --prefix, pip unpacks in place, and never copies across file systems.
            options = ["--no-compile", "--ignore-installed", "--no-warn-script-location"]
            session.install(*options, "--prefix", str(store), "torch", "torchvision")
            (store / "ready").touch()
    Path(site, "lent_torch.pth").write_text(str(store / Path(site).relative_to(python.parents[1])))


@nox.session
def demo(session: nox.Session) -> None:
    """Run the three demos."""
    install(session, *PACKAGES, bare=True)
    for package in PACKAGES:
        session.run(package, "demo", "--out", f"demo/{package}")
    print("\nThe demos' pictures:")
    for path in sorted((ROOT / "demo").glob("*/*")):
        print(f"  {path}")


@nox.session(python=PYTHONS)
@nox.parametrize("package", [nox.param(name, id=name) for name in ["shared", *PACKAGES]])
def tests(session: nox.Session, package: str) -> None:
    """Test one package in its own environment. Arguments after -- go to pytest."""
    install(session, package)
    session.chdir(folder(package))
    session.run("python", "-m", "pytest", "-ra", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style with ruff, and the workflow with actionlint where that is installed."""
    session.install("ruff~=0.17.8")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    if shutil.which("actionlint"):
        session.run("actionlint", external=True)


@nox.session
def types(session: nox.Session) -> None:
    """Check the source with mypy."""
    install(session, "shared", *PACKAGES)
    session.install("--no-compile", "mypy~=2.5.0", "nox")
    session.run("mypy", *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Run the examples in the docs, and check their links, their claims and the layout."""
    install(session, *PACKAGES)
    session.run("python", "-m", "pytest", "-ra", "tests", *session.posargs)


@nox.session
def paper(session: nox.Session) -> None:
    """Rerun a paper, or all three: -- [lgmd|barlow|flynn] [--quick] [Hydra overrides]."""
    chosen = [package for package in PACKAGES if PAPERS[package] in session.posargs]
    install(session, *(chosen or PACKAGES), bench=True)
    session.install("--no-compile", *LAUNCHERS)
    session.run("python", "tools/paper.py", *session.posargs)


@nox.session
def benchmark(session: nox.Session) -> None:
    """Measure each claim about speed: -- [lgmd|barlow|flynn] [--quick]."""
    install(session, "shared", *PACKAGES, bench=True)
    session.run("python", "-m", "benchmarks", *session.posargs)


@nox.session
def wide(session: nox.Session) -> None:
    """Time every feature, small and large, cold and warm: -- [lgmd|barlow|flynn] [--quick]."""
    install(session, "shared", *PACKAGES, bench=True)
    session.run("python", "-m", "benchmarks", "--wide", *session.posargs)


@nox.session
def build(session: nox.Session) -> None:
    """Build into dist/ the one package that a tag names: -- barlow-ds-v0.1.0."""
    tags = {f"{package}-v{project(package)['version']}": package for package in PACKAGES}
    if len(session.posargs) != 1 or session.posargs[0] not in tags:
        session.error(f"give one tag that matches a package's version: {', '.join(tags)}")
    session.install("build")
    session.run("python", "-m", "build", "--outdir", "dist", folder(tags[session.posargs[0]]))


@nox.session
@nox.parametrize(
    ("packages", "form"),
    [
        nox.param([package], form, id=f"{package}-{form}", tags=[form])
        for package in PACKAGES
        for form in ("wheel", "sdist", "git")
    ]
    + [nox.param(PACKAGES, "wheel", id="together", tags=["together"])],
)
def installs(session: nox.Session, packages: list[str], form: str) -> None:
    """Install as a user would, in a new environment outside the checkout, and try the result."""
    session.install("build")
    with tempfile.TemporaryDirectory() as away, session.chdir(away):
        targets = [distribution(session, package, form) for package in packages]
        session.run(sys.executable, "-m", "virtualenv", "--quiet", "env", external=True)
        python = Path(away, "env", Path(session.bin).name, "python")
        if "flynn-lidar" in packages:
            lend_torch(session, python)
        pip = [str(python), "-m", "pip", "install", "--no-compile"]
        session.run(*pip, *targets, external=True, silent=True)
        session.run(python, ROOT / "tools/try_install.py", *packages, external=True)


def distribution(session: nox.Session, package: str, form: str) -> str | Path:
    """What to hand to pip: a file built into the current folder, or the last commit's git URL."""
    if form == "git":
        return f"git+{ROOT.as_uri()}#subdirectory=packages/{package}"
    session.run("python", "-m", "build", f"--{form}", "-o", package, folder(package), silent=True)
    return next(Path(package).resolve().iterdir())
