"""Builds the wheel and the source archive for pip, with autotools and nothing from an index.

`pip install -C build=DIR .` uses the configured build tree DIR instead of making one.
"""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((TOP / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"AC_INIT\(\[crease\], \[(.*?)\]", (TOP / "configure.ac").read_text())[0]
STEM = f"crease-{VERSION}"
METADATA = (
    f"Metadata-Version: 2.1\nName: crease\nVersion: {VERSION}\nSummary: {PROJECT['description']}\n"
    f"Requires-Python: {PROJECT['requires-python']}\n"
    + "".join(f"Requires-Dist: {name}\n" for name in PROJECT["dependencies"])
)

# The library is loaded with ctypes, so it suits every Python.
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())

SOURCES = "LICENSE Makefile.am README.md configure.ac pyproject.toml bench include proofs python src tests"


def _run(*words: str | Path, folder: Path) -> None:
    if (
        shutil.which(words[0]) is None
        or subprocess.run(words, cwd=folder, check=False).returncode != 0
    ):
        sys.exit(
            f"crease: {Path(words[0]).name} failed or is missing. docs/library.md lists what the "
            "build needs, and on Debian `./crease.sh packages build` installs it."
        )


def _copy_sources(to: Path) -> None:
    to.mkdir()
    for name in SOURCES.split():
        if (TOP / name).is_dir():
            litter = shutil.ignore_patterns("fixtures", "__pycache__", ".*", "*.o", "*.lo", "*.la")
            shutil.copytree(TOP / name, to / name, ignore=litter)
        else:
            shutil.copy(TOP / name, to)


def _configure(scratch: Path) -> Path:
    """In a copy, so that the checkout may be read-only and stays as it is."""
    _copy_sources(tree := scratch / STEM)
    _run("autoreconf", "--install", folder=tree)
    flags = f"CFLAGS={os.environ.get('CFLAGS', '-O2')}"
    options = ["--without-mpi", "--without-check", "--disable-dependency-tracking", flags]
    _run(tree / "configure", *options, folder=tree)
    return tree


def _write_wheel(path: Path, files: dict[str, tuple[bytes, int]]) -> None:
    record = f"{STEM}.dist-info/RECORD"
    lines = [f"{record},,\n"]
    for name, (content, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, (content, mode) in {**files, record: ("".join(lines).encode(), 0o644)}.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100000 | mode) << 16
            wheel.writestr(member, content, zipfile.ZIP_DEFLATED, 1)


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: dict[str, str] | None = None
) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(METADATA)
    return folder.name


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    given = (config_settings or {}).get("build")
    with tempfile.TemporaryDirectory() as scratch:
        build = Path(given).resolve() if given else _configure(Path(scratch))
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        _run("make", "-s", jobs, f"PYTHON={sys.executable}", "python", folder=build)
        files = {
            f"crease/{path.name}": (path.read_bytes(), path.stat().st_mode & 0o755)
            for path in sorted((build / "python-package" / "crease").iterdir())
            if path.is_file()
        }
    about = {
        "METADATA": METADATA,
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: crease\nRoot-Is-Purelib: false\nTag: {TAG}\n",
        "LICENSE": (TOP / "LICENSE").read_text(),
    }
    files |= {f"{STEM}.dist-info/{name}": (text.encode(), 0o644) for name, text in about.items()}
    _write_wheel(path := Path(wheel_directory, f"{STEM}-{TAG}.whl"), files)
    return path.name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    path = Path(sdist_directory, f"{STEM}.tar.gz")
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(path, "w:gz") as archive:
        _copy_sources(tree := Path(scratch, STEM))
        (tree / "PKG-INFO").write_text(METADATA)
        archive.add(tree, STEM)
    return path.name
