# PyInstaller's recipe for one folder that holds the window and the command line.
# build.py runs it, after making the icon and the list of licences.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from samewise import __version__

ROOT = Path(SPECPATH).parent
BUILD = ROOT / "build"
ICON = str(BUILD / "samewise.png")
SHIPPED = ("resources", "rulesets", "docs")

# These are left out to keep the download small.
UNUSED_MODULES = """
    tkinter pytest _pytest hypothesis mypy setuptools readline pandas polars scipy IPython
    pyarrow.flight pyarrow._flight pyarrow.tests pyarrow._s3fs pyarrow._gcsfs pyarrow._azurefs
    PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtOpenGL PySide6.QtTest
""".split()
UNUSED_FILES = """
    arrow_flight _flight. arrow_s3 arrow_azure arrow_gcs _s3fs. _gcsfs. _azurefs.
    DarkGarden pyarrow/include pyarrow/src pyarrow/tests Qt/translations direct_url.json
""".split()

own_files = [
    (str(path), str("samewise" / path.parent.relative_to(ROOT)))
    for folder in SHIPPED
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and path.suffix != ".pyc"
]

analysis = Analysis(
    [str(ROOT / "app/samewise/__main__.py")],
    pathex=[str(ROOT / "app")],
    hiddenimports=[*collect_submodules("uvicorn"), *collect_submodules("chardet"), "pg8000"],
    datas=[
        *own_files,
        *copy_metadata("samewise", recursive=True),
        *collect_data_files("fastapi_offline"),
        *collect_data_files("anyascii"),
        *collect_data_files("chardet"),
        *collect_data_files("i18naddress", excludes=["**/all.json"]),
        *collect_data_files("reportlab"),
        (str(BUILD / "THIRD-PARTY-LICENCES.txt"), "."),
    ],
    # The shipped folders go in as data, above, and not as packages.
    excludes=[*(f"samewise.{name}" for name in SHIPPED), *UNUSED_MODULES],
)


def used(entries):
    """Return the entries whose paths hold none of UNUSED_FILES."""
    kept = []
    for entry in entries:
        path = Path(entry[0]).as_posix()
        if not any(part in path for part in UNUSED_FILES):
            kept.append(entry)
    return kept


archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON
    )


# Windows and macOS ignore case in file names, so the window cannot be "Samewise" beside "samewise".
programs = [program("samewise", console=True)]
if sys.platform != "linux":
    programs.append(program("samewise-window", console=False))
folder = COLLECT(*programs, used(analysis.binaries), used(analysis.datas), name="Samewise")

if sys.platform == "darwin":
    STORE_TYPE = "app.samewise.store"
    BUNDLE(
        folder,
        name="Samewise.app",
        icon=ICON,
        bundle_identifier="app.samewise.Samewise",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "samewise-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Samewise store",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [STORE_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": STORE_TYPE,
                    "UTTypeDescription": "Samewise store",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["samewise"]},
                }
            ],
        },
    )
