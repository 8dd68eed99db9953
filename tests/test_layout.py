"""What the packages must have in common, since each is built alone."""

from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = sorted(path.parent for path in ROOT.glob("packages/*/pyproject.toml"))


def test_the_build_hooks_are_identical():
    assert len({(package / "hatch_build.py").read_text() for package in PACKAGES}) == 1


def test_every_build_carries_the_licence():
    folders = [ROOT, ROOT / "shared", *PACKAGES]
    assert len({(folder / "LICENSE").read_text() for folder in folders}) == 1


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
def test_shared_code_is_linked_and_not_copied(package):
    (link,) = package.glob("src/*/_shared")
    assert link.resolve() == ROOT / "shared/src/reflexes_shared"


def test_shared_code_works_under_any_package_name():
    """It imports itself relatively, and caches no kernel, as a cache records the module's name."""
    for path in (ROOT / "shared/src").rglob("*.py"):
        text = path.read_text("utf-8")
        assert "from reflexes_shared" not in text and "import reflexes_shared" not in text, path
        assert "@kernel" not in text, path


@pytest.mark.parametrize("paper", ["lgmd", "barlow", "flynn"])
def test_every_sweep_has_a_quick_setting(paper):
    sweeps = list((ROOT / "hydra_conf" / paper).glob("*.yaml"))
    assert sweeps
    for sweep in sweeps:
        assert isinstance(yaml.safe_load(sweep.read_text("utf-8")).get("quick"), list), sweep
