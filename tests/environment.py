"""Build an environment with Python, R, rpy2 and pysdr, given only Python and pip."""

import asyncio
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".test-env"

X86 = platform.machine().lower() in ("x86_64", "amd64")
WINDOWS = sys.platform == "win32"
CONDA = ["python 3.11.*", "pip", "r-base 4.5.*", "r-mass", "r-mlbench", "r-mvtnorm", "rpy2"]
# R's own default. With another BLAS, R's mvrnorm gives numbers that vary with the processor.
REFERENCE_BLAS = "libblas * *netlib"


def run(name, conda, command, oldest=False):
    """Run a command in the named environment, built first if need be; return its exit status.

    With ``oldest``, each dependency is at the lowest version that pyproject.toml allows.
    """
    prefix = HOME / name
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needed = project["project"]["dependencies"]
    for extra in project["project"]["optional-dependencies"].values():
        needed += extra
    groups = project["dependency-groups"]
    tools = groups["dev"] + groups.get(name, [])
    if oldest:
        needed = [requirement.replace(">=", "==") for requirement in needed]
        tools = [tool for tool in tools if not tool.endswith("-stubs")]

    variables = {**os.environ, "PYTHONNOUSERSITE": "1", "R_LIBS_USER": "NULL"}
    python, folders, conda = layout(prefix, conda, WINDOWS)
    variables["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    variables["R_HOME"] = str(prefix / "lib" / "R")
    variables["RPY2_CFFI_MODE"] = "ABI"  # Its compiled mode is tied to OpenBLAS.

    stamp, recipe = prefix / "recipe.txt", repr((str(ROOT), conda, needed, tools))
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != recipe:
        print(f"Setting up Python and R in {prefix}. Later runs reuse it.", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        _install_conda(prefix, conda)
        _pip(python, "--editable", ROOT, *needed, *tools, env=variables)
        stamp.write_text(recipe, encoding="utf-8")
    try:
        return subprocess.call([python, *command], cwd=ROOT, env=variables)
    except KeyboardInterrupt:
        return 130


def layout(prefix, conda, windows):
    """Return an environment's Python, its folders of programs, and the packages it can have."""
    if not windows:
        return prefix / "bin" / "python", [prefix / "bin"], conda
    folders = [prefix / name for name in (".", "Scripts", "Library/bin", "Library/mingw-w64/bin")]
    return prefix / "python.exe", folders, [spec for spec in conda if spec != "rpy2"]


def _install_conda(prefix, specs):
    installer = HOME / "installer"
    if not installer.exists():
        _pip(sys.executable, "--target", installer, "py-rattler>=0.22")
    sys.path.insert(0, str(installer))
    from rattler import VirtualPackage, install, solve

    async def create():
        records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
        await install(records, prefix, show_progress=sys.stderr.isatty())

    asyncio.run(create())


def _pip(python, *arguments, env=None):
    if subprocess.call([python, "-m", "pip", "install", "--quiet", *arguments], env=env):
        sys.exit("pip could not set up the environment; its message is above.")
