import os
import subprocess
import sys


def test_heavy_libraries_load_only_on_use():
    script = """
import sys
from reflexes_shared import cli, frames, ops, stats, sweep, tables, video
from reflexes_shared.stimuli import photos
print(*{"av", "PIL", "scipy", "hydra", "matplotlib", "skimage", "numba"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_kernels_run_with_nowhere_to_cache(tmp_path):
    # Permissions do not bind root, so files stand where the cache folders would go.
    for blocked in ("__pycache__", "home"):
        (tmp_path / blocked).touch()
    (tmp_path / "doubling.py").write_text("""
from reflexes_shared.jit import kernel
@kernel()
def double(x):
    return 2 * x
print(double(21), double.stats.cache_path)
""")
    env = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA_", "XDG_"))}
    env["HOME"] = str(tmp_path / "home")
    printed = subprocess.check_output(
        [sys.executable, tmp_path / "doubling.py"], env=env, text=True
    )
    assert printed.split()[0] == "42"
    assert sys.platform == "win32" or printed.split()[1] == "None"
