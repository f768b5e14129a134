"""Makes the pictures in docs/images by using the window on the built-in sample.

Run it as: xvfb-run -a python scripts/screenshots.py
"""

from __future__ import annotations

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from samewise.gui.launch.application import open_window, start_application
from samewise.gui.widgets.theme import apply_theme

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
# The tests' helpers find the window's controls by their captions, as a reader of the manual does.
sys.path.insert(0, str(ROOT / "tests"))

from gui.driving import Driver  # noqa: E402
from gui.storing import save_store  # noqa: E402

WINDOW_SIZE = (1280, 720)
# Some pages wait for a pause in typing before they start work, so one wait for tasks is too few.
WAITS_BEFORE_A_PICTURE = 12
SECONDS_A_WAIT = 0.05
# The place in the list of the cluster that the tutorial describes.
EXAMPLE_CLUSTER_ROW = 5


def save_picture(driver: Driver, name: str) -> None:
    """Wait until the window has finished its work, and save it as NAME.png."""
    for _ in range(WAITS_BEFORE_A_PICTURE):
        time.sleep(SECONDS_A_WAIT)
        driver.wait_until_idle()

    driver.window.statusBar().clearMessage()
    path = IMAGES / f"{name}.png"
    if not driver.window.grab().save(str(path)):
        raise OSError(f"{path} could not be written.")
    shrink(path)


def shrink(path: Path) -> None:
    """Save a picture again with a palette of 256 colours, which makes its file much smaller."""
    # Pillow comes with ReportLab, which writes the PDF reports.
    from PIL import Image

    with Image.open(path) as picture:
        with_palette = picture.convert("RGB").quantize(
            method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
    with_palette.save(path, optimize=True)


def show_tab(driver: Driver, caption: str) -> None:
    """Bring to the front the tab with this caption, on the page that is showing."""
    for tabs in driver.window.findChildren(QTabWidget):
        captions = [tabs.tabText(index) for index in range(tabs.count())]
        if tabs.isVisible() and caption in captions:
            tabs.setCurrentIndex(captions.index(caption))
            driver.wait_until_idle()
            return
    raise LookupError(f"The page has no tab called {caption}.")


def take_pictures(driver: Driver, folder: Path) -> None:
    """Go through the tutorial's steps, saving its store in the folder, and picture each page."""
    driver.click("Try the sample")
    save_picture(driver, "data")

    driver.click("Find duplicates")
    driver.click_cell(driver.find("Cluster list"), EXAMPLE_CLUSTER_ROW)
    show_tab(driver, "Why")
    save_picture(driver, "clusters")

    driver.go("rules")
    save_picture(driver, "rules")

    driver.go("review")
    driver.click("Check the accuracy")
    save_store(driver, folder, name="sample")
    save_picture(driver, "review")

    driver.go("export")
    driver.click("One row for each cluster")
    save_picture(driver, "export")

    driver.go("search")
    driver.type("Full name", "Jenny Pickering")
    driver.type("Postcode or ZIP", "NG3 3EL")
    save_picture(driver, "search")


def main() -> None:
    """Open the window with preferences of its own, so that the user's do not show."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SAMEWISE_HOME"] = scratch
        start_application()
        apply_theme("light")
        driver = Driver(open_window(), [])
        # The window shows uncaught errors in a dialog, but this script's belong on the terminal.
        sys.excepthook = sys.__excepthook__
        driver.window.resize(*WINDOW_SIZE)
        take_pictures(driver, Path(scratch))
        driver.window.close()


if __name__ == "__main__":
    main()
