"""Everything about shipping that Linux can check: python packaging/check.py [CHECK...]. Needs xvfb-run and makensis."""

import shutil
import sys
import tempfile
from pathlib import Path

import build
from build import HERE, run

ROOT = HERE.parent
LARGEST_DOWNLOAD = 150_000_000
CONSTRAINED = ["--constraint", ROOT / "constraints.txt"]


def self_test(program, scratch):
    """In a real window, far from the checkout, with no Python on the path."""
    bare = ["env", "-i", "PATH=/nonexistent", f"HOME={scratch}"]
    show = 'DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY"'
    run(
        "xvfb-run",
        "-a",
        "sh",
        "-c",
        f'exec {" ".join(bare)} {show} "$0" --self-test',
        program,
        cwd=scratch,
    )


def frozen(scratch):
    build.freeze()
    archive = build.linux_archive()
    print(f"{archive.name}: {archive.stat().st_size / 1e6:.0f} MB")
    if archive.stat().st_size > LARGEST_DOWNLOAD:
        raise SystemExit("The download is too large.")
    run("tar", "-xf", archive, "-C", scratch)
    run("env", "-u", "XDG_DATA_HOME", f"HOME={scratch}", scratch / "Samewise/install")
    self_test(scratch / ".local/bin/samewise", scratch)


def nsis(scratch):
    """The script alone: the Windows programs can be built only on Windows, so empty files take their place."""
    build.draw_icons()
    for name in ("samewise.exe", "samewise-window.exe", "_internal/python3.dll"):
        (scratch / "app" / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / "app" / name).touch()
    build.compile_nsis(scratch / "app", scratch / "installer.exe")


def workflow(scratch):
    run("actionlint", *ROOT.glob(".github/workflows/*.yml"))


def other_systems(scratch):
    """uv judges markers for the system that it is told of, so it sees the Windows-only dependencies that pip misses."""
    for system in ("x86_64-pc-windows-msvc", "aarch64-apple-darwin"):
        target = ["--python-platform", system, "--python-version", "3.11", "--only-binary", ":all:"]
        listed = [
            "--output-file",
            scratch / f"{system}.txt",
            "--extra",
            "packaging",
            ROOT / "pyproject.toml",
        ]
        run(
            "env",
            "MACOSX_DEPLOYMENT_TARGET=13.0",
            "uv",
            "pip",
            "compile",
            "--quiet",
            *CONSTRAINED,
            *target,
            *listed,
        )


def installed(scratch):
    """From a wheel, and from a git URL of the last commit."""
    source = scratch / "source"
    run("git", "clone", "--quiet", ROOT, source)
    run(
        sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, source
    )
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", scratch / "venv")
    for origin in (*scratch.glob("*.whl"), f"git+{ROOT.as_uri()}"):
        run(scratch / "venv/bin/pip", "install", "--quiet", *CONSTRAINED, origin)
        self_test(scratch / "venv/bin/samewise", scratch)
        run(scratch / "venv/bin/pip", "uninstall", "--quiet", "--yes", "samewise")


CHECKS = {check.__name__: check for check in (workflow, nsis, other_systems, frozen, installed)}

if __name__ == "__main__":
    for name in sys.argv[1:] or CHECKS:
        with tempfile.TemporaryDirectory() as folder:
            CHECKS[name](Path(folder))
        print(f"{name}: good", flush=True)
