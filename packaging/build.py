"""Build the installer for this system into dist/: python packaging/build.py.

It signs when these are set. Windows: WINDOWS_CERTIFICATE (a .pfx file) and WINDOWS_CERTIFICATE_PASSWORD. macOS:
APPLE_IDENTITY, and to notarise also APPLE_ID, APPLE_TEAM_ID and APPLE_PASSWORD.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from licences import licence_text
from PIL import Image

from samewise import __version__

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
FOLDER = DIST / "Samewise"
LICENCES = BUILD / "THIRD-PARTY-LICENCES.txt"


def run(*command, **options):
    """A failure names the program alone, because its arguments may hold a password."""
    if code := subprocess.run(list(map(str, command)), **options).returncode:
        raise SystemExit(f"{command[0]} failed with exit code {code}.")


def draw_icons():
    from PySide6.QtGui import QImageReader

    BUILD.mkdir(exist_ok=True)
    reader = QImageReader(str(HERE.parent / "resources/icons/app.svg"))
    reader.setScaledSize(reader.size() * (1024 / reader.size().width()))
    reader.read().save(str(BUILD / "samewise.png"))
    Image.open(BUILD / "samewise.png").save(BUILD / "samewise.ico")


def freeze():
    draw_icons()
    LICENCES.write_text(licence_text(), encoding="utf-8")
    places = ["--distpath", DIST, "--workpath", BUILD / "pyinstaller"]
    run(
        sys.executable,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--log-level",
        "WARN",
        *places,
        HERE / "samewise.spec",
    )
    shutil.copy(LICENCES, FOLDER)


def linux_archive():
    shutil.copytree(HERE / "linux", FOLDER, dirs_exist_ok=True)
    shutil.copy(HERE.parent / "resources/icons/app.svg", FOLDER / "samewise.svg")
    archive = DIST / f"Samewise-{__version__}-linux-{platform.machine()}.tar.xz"
    run(
        "tar",
        "--owner=0",
        "--group=0",
        "-cJf",
        archive,
        "-C",
        DIST,
        FOLDER.name,
        env=os.environ | {"XZ_OPT": "-3 -T0"},
    )
    return archive


def compile_nsis(folder, installer):
    values = {
        "VERSION": __version__,
        "FOLDER": folder,
        "ICON": BUILD / "samewise.ico",
        "INSTALLER": installer,
    }
    run(
        "makensis",
        "-V2",
        "-WX",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "installer.nsi",
    )


def sign_for_windows(*files):
    if certificate := os.environ.get("WINDOWS_CERTIFICATE"):
        signtool = max(
            Path(os.environ["PROGRAMFILES(X86)"]).glob("Windows Kits/10/bin/*/x64/signtool.exe")
        )
        secret = ["/f", certificate, "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"]]
        run(
            signtool,
            "sign",
            *secret,
            "/fd",
            "SHA256",
            "/tr",
            "http://timestamp.digicert.com",
            "/td",
            "SHA256",
            *files,
        )


def windows_installer():
    installer = DIST / f"Samewise-{__version__}-windows-x64.exe"
    sign_for_windows(*FOLDER.glob("*.exe"))
    compile_nsis(FOLDER, installer)
    sign_for_windows(installer)
    return installer


def macos_image():
    app, staged = DIST / "Samewise.app", BUILD / "image"
    image = DIST / f"Samewise-{__version__}-macos-{platform.machine()}.dmg"
    if identity := os.environ.get("APPLE_IDENTITY"):
        hardened = ["--options", "runtime", "--entitlements", HERE / "entitlements.plist"]
        run("codesign", "--force", "--deep", "--timestamp", *hardened, "--sign", identity, app)
    shutil.rmtree(staged, ignore_errors=True)
    run("ditto", app, staged / app.name)
    shutil.copy(LICENCES, staged)
    (staged / "Applications").symlink_to("/Applications")
    run(
        "hdiutil",
        "create",
        "-volname",
        "Samewise",
        "-srcfolder",
        staged,
        "-format",
        "ULFO",
        "-ov",
        image,
    )
    if identity:
        run("codesign", "--timestamp", "--sign", identity, image)
    if identity and (apple_id := os.environ.get("APPLE_ID")):
        account = [
            "--team-id",
            os.environ["APPLE_TEAM_ID"],
            "--password",
            os.environ["APPLE_PASSWORD"],
        ]
        run("xcrun", "notarytool", "submit", image, "--apple-id", apple_id, *account, "--wait")
        run("xcrun", "stapler", "staple", image)
    return image


if __name__ == "__main__":
    freeze()
    built = {"win32": windows_installer, "darwin": macos_image, "linux": linux_archive}[
        sys.platform
    ]()
    print(f"{built} ({built.stat().st_size / 1e6:.0f} MB)")
