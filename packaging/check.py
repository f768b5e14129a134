"""Check all that Linux can check about shipping. It needs xvfb-run and makensis.

Run it as `python packaging/check.py`, or name some of the checks at the end of this file.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import build
from build import ROOT, run

LARGEST_DOWNLOAD = 150_000_000
CONSTRAINED = ["--constraint", str(ROOT / "constraints.txt")]


def self_test(program: Path, scratch: Path) -> None:
    """Run the self-test in a real window, away from the checkout and with no Python on the path."""
    # xvfb-run sets the two display variables, so a shell inside it has to pass them on.
    display = 'DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY"'
    script = f'exec env -i PATH=/nonexistent HOME={scratch} {display} "$0" --self-test'
    run("xvfb-run", "-a", "sh", "-c", script, program, cwd=scratch)


def frozen(scratch: Path) -> None:
    """Build the Linux download, install it, and run its self-test."""
    build.freeze()
    archive = build.linux_archive()
    print(f"{archive.name}: {archive.stat().st_size / 1e6:.0f} MB")
    if archive.stat().st_size > LARGEST_DOWNLOAD:
        raise SystemExit("The download is too large.")
    run("tar", "-xf", archive, "-C", scratch)
    run("env", "-u", "XDG_DATA_HOME", f"HOME={scratch}", scratch / "Samewise/install")
    self_test(scratch / ".local/bin/samewise", scratch)


def nsis(scratch: Path) -> None:
    """Compile the Windows installer's script.

    The Windows programs can be built only on Windows, so empty files take their place.
    """
    build.draw_icons()
    for name in ("samewise.exe", "samewise-window.exe", "_internal/python3.dll"):
        stand_in = scratch / "app" / name
        stand_in.parent.mkdir(parents=True, exist_ok=True)
        stand_in.touch()
    build.compile_nsis(scratch / "app", scratch / "installer.exe")


def workflow(scratch: Path) -> None:
    """Lint the workflows that build the installers."""
    run("actionlint", *ROOT.glob(".github/workflows/*.yml"))


def other_systems(scratch: Path) -> None:
    """Check that every pinned dependency has a wheel for Windows and for macOS.

    uv can resolve for another system, so it sees the Windows-only dependencies that pip would miss.
    """
    resolve = ["env", "MACOSX_DEPLOYMENT_TARGET=13.0", "uv", "pip", "compile", "--quiet"]
    project = ["--extra", "packaging", str(ROOT / "pyproject.toml")]
    for system in ("x86_64-pc-windows-msvc", "aarch64-apple-darwin"):
        target = ["--python-platform", system, "--python-version", "3.11", "--only-binary", ":all:"]
        run(*resolve, *CONSTRAINED, *target, "--output-file", scratch / f"{system}.txt", *project)


def installed(scratch: Path) -> None:
    """Install the last commit from a wheel and from a git URL, and run the self-test of each."""
    source = scratch / "source"
    run("git", "clone", "--quiet", ROOT, source)
    make_wheel = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    run(*make_wheel, "--wheel-dir", scratch, source)
    shutil.rmtree(source)

    run(sys.executable, "-m", "venv", scratch / "venv")
    pip = scratch / "venv/bin/pip"
    (wheel,) = scratch.glob("*.whl")
    for origin in (str(wheel), f"git+{ROOT.as_uri()}"):
        run(pip, "install", "--quiet", *CONSTRAINED, origin)
        self_test(scratch / "venv/bin/samewise", scratch)
        run(pip, "uninstall", "--quiet", "--yes", "samewise")


CHECKS = {check.__name__: check for check in (workflow, nsis, other_systems, frozen, installed)}

if __name__ == "__main__":
    for name in sys.argv[1:] or CHECKS:
        with tempfile.TemporaryDirectory() as folder:
            CHECKS[name](Path(folder))
        print(f"{name}: good", flush=True)
