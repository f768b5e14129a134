"""Build the installer for this system into dist/. Run it as `python packaging/build.py`.

The installer is signed if these environment variables are set:

- On Windows, WINDOWS_CERTIFICATE (a .pfx file) and WINDOWS_CERTIFICATE_PASSWORD.
- On macOS, APPLE_IDENTITY. To notarise it too, set APPLE_ID, APPLE_TEAM_ID and APPLE_PASSWORD.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from licences import licence_text
from PIL import Image

from samewise import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
FOLDER = DIST / "Samewise"
LICENCES = BUILD / "THIRD-PARTY-LICENCES.txt"
_APP_ICON = ROOT / "resources/icons/app.svg"
_ICON_PIXELS = 1024


def run(*command: str | Path, **options: Any) -> None:
    """Run a program, and exit if it fails.

    The message names only the program, because its arguments may hold a password.
    """
    exit_code = subprocess.run([str(word) for word in command], **options).returncode
    if exit_code:
        raise SystemExit(f"{command[0]} failed with exit code {exit_code}.")


def draw_icons() -> None:
    """Draw the application's icon as PNG and ICO files."""
    from PySide6.QtGui import QImageReader

    BUILD.mkdir(exist_ok=True)
    reader = QImageReader(str(_APP_ICON))
    reader.setScaledSize(reader.size() * (_ICON_PIXELS / reader.size().width()))
    reader.read().save(str(BUILD / "samewise.png"))
    Image.open(BUILD / "samewise.png").save(BUILD / "samewise.ico")


def freeze() -> None:
    """Have PyInstaller put the program, Python and the libraries into one folder."""
    draw_icons()
    LICENCES.write_text(licence_text(), encoding="utf-8")
    pyinstaller = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    places = ["--distpath", str(DIST), "--workpath", str(BUILD / "pyinstaller")]
    run(*pyinstaller, *places, HERE / "samewise.spec")
    shutil.copy(LICENCES, FOLDER)


def linux_archive() -> Path:
    """Pack the frozen folder with its install script, and return the archive."""
    shutil.copytree(HERE / "linux", FOLDER, dirs_exist_ok=True)
    shutil.copy(_APP_ICON, FOLDER / "samewise.svg")
    archive = DIST / f"Samewise-{__version__}-linux-{platform.machine()}.tar.xz"
    # Light compression on every core is several times as fast as the default.
    environment = os.environ | {"XZ_OPT": "-3 -T0"}
    run("tar", "--owner=0", "--group=0", "-cJf", archive, "-C", DIST, FOLDER.name, env=environment)
    return archive


def compile_nsis(folder: Path, installer: Path) -> None:
    """Make a Windows installer that installs the folder."""
    definitions = [
        f"-DVERSION={__version__}",
        f"-DFOLDER={folder}",
        f"-DICON={BUILD / 'samewise.ico'}",
        f"-DINSTALLER={installer}",
    ]
    run("makensis", "-V2", "-WX", *definitions, HERE / "installer.nsi")


def sign_for_windows(*files: Path) -> None:
    """Sign the programs, if a certificate is set."""
    certificate = os.environ.get("WINDOWS_CERTIFICATE")
    if not certificate:
        return
    kits = Path(os.environ["PROGRAMFILES(X86)"]) / "Windows Kits"
    newest_signtool = max(kits.glob("10/bin/*/x64/signtool.exe"))
    secret = ["/f", certificate, "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"]]
    timestamp = ["/tr", "http://timestamp.digicert.com", "/td", "SHA256"]
    run(newest_signtool, "sign", *secret, "/fd", "SHA256", *timestamp, *files)


def windows_installer() -> Path:
    """Make the Windows installer from the frozen folder, and return it."""
    installer = DIST / f"Samewise-{__version__}-windows-x64.exe"
    sign_for_windows(*FOLDER.glob("*.exe"))
    compile_nsis(FOLDER, installer)
    sign_for_windows(installer)
    return installer


def macos_image() -> Path:
    """Make the macOS disk image from the frozen application, and return it."""
    app = DIST / "Samewise.app"
    image = DIST / f"Samewise-{__version__}-macos-{platform.machine()}.dmg"
    identity = os.environ.get("APPLE_IDENTITY")
    if identity:
        hardened = ["--options", "runtime", "--entitlements", str(HERE / "entitlements.plist")]
        run("codesign", "--force", "--deep", "--timestamp", *hardened, "--sign", identity, app)

    contents = BUILD / "image"
    shutil.rmtree(contents, ignore_errors=True)
    run("ditto", app, contents / app.name)
    shutil.copy(LICENCES, contents)
    (contents / "Applications").symlink_to("/Applications")
    image_options = ["-volname", "Samewise", "-format", "ULFO", "-ov"]
    run("hdiutil", "create", *image_options, "-srcfolder", contents, image)

    if identity:
        run("codesign", "--timestamp", "--sign", identity, image)
        if os.environ.get("APPLE_ID"):
            _notarise(image)
    return image


def _notarise(image: Path) -> None:
    """Have Apple check the image, and attach its ticket so that it opens offline."""
    account = ["--apple-id", os.environ["APPLE_ID"], "--team-id", os.environ["APPLE_TEAM_ID"]]
    password = ["--password", os.environ["APPLE_PASSWORD"]]
    run("xcrun", "notarytool", "submit", image, *account, *password, "--wait")
    run("xcrun", "stapler", "staple", image)


_INSTALLERS = {"win32": windows_installer, "darwin": macos_image, "linux": linux_archive}

if __name__ == "__main__":
    freeze()
    built = _INSTALLERS[sys.platform]()
    print(f"{built} ({built.stat().st_size / 1e6:.0f} MB)")
