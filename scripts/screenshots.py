"""Makes the pictures in docs/images from the sample: xvfb-run -a python scripts/screenshots.py."""

import os
import sys
import tempfile
import time
from pathlib import Path

from samewise.gui.launch.application import open_window, start_application
from samewise.gui.widgets.theme import apply_theme

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from gui.driving import Driver  # noqa: E402
from gui.storing import save_store  # noqa: E402


def picture(app, name):
    for _ in range(12):
        time.sleep(0.05)
        app.wait_until_idle()
    app.window.statusBar().clearMessage()
    app.window.grab().save(str(ROOT / f"docs/images/{name}.png"))


def take_pictures(folder):
    os.environ["SAMEWISE_HOME"] = str(folder)
    start_application()
    apply_theme("light")
    app = Driver(open_window(), [])
    app.window.resize(1280, 720)
    app.click("Try the sample")
    picture(app, "data")
    app.click("Find duplicates")
    app.click_cell(app.find("Cluster list"), 5)
    app.window.page("clusters").side_panels.setCurrentIndex(1)
    picture(app, "clusters")
    app.go("review")
    app.click("Start reviewing")
    save_store(app, folder, name="sample")
    picture(app, "review")
    app.go("export")
    app.click("One row for each cluster")
    picture(app, "export")
    app.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        take_pictures(Path(scratch))
