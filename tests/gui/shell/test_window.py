import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel, QLineEdit

from gui.driving import cells
from samewise import __version__
from samewise.core.shipped import MANUAL
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.launch import features
from samewise.gui.shell.manual import CONTENTS, ManualWindow
from samewise.gui.widgets.basic import column
from samewise.gui.widgets.page import Panel
from samewise.gui.widgets.theme import DARK, LIGHT, colours


def test_the_window_is_built_without_the_engine():
    script = """
import sys
from samewise.gui.launch.application import QApplication, build_window

application = QApplication([])
build_window().show()
heavy_libraries = ("numpy", "pyarrow", "duckdb", "textx", "sqlalchemy")
print([name for name in heavy_libraries if name in sys.modules])
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert process.stdout == "[]\n"


def test_a_panel_refreshes_once_a_burst_and_only_in_sight(app):
    class Counting(Panel):
        refreshes = 0

        def refresh(self):
            self.refreshes += 1

    panel = Counting(app.session)
    panel.setLayout(column())
    panel.setParent(app.window)
    panel.follow(app.session.store_changed)
    counts = []
    for change in (panel.hide, panel.show, panel.hide):
        change()
        app.session.set_store(None)
        app.session.set_store(None)
        app.wait_until_idle()
        counts.append(panel.refreshes)
    assert counts == [0, 2, 2]


def test_files_go_to_the_opener_for_their_suffix(app, tmp_path):
    opened = []
    app.window.openers[".special"] = opened.extend
    app.drop(tmp_path / "one.SPECIAL", SAMPLE)
    assert opened == [tmp_path / "one.SPECIAL"]
    assert len(app.session.records) == 300


def test_the_theme_is_a_preference(app):
    for caption, expected in (("Dark", DARK), ("Light", LIGHT)):
        app.menu("Preferences…")
        app.choose("Theme", caption)
        app.dismiss()
        assert colours() is expected


def test_about_gives_the_version_and_licences(app):
    app.menu("About Samewise")
    libraries = cells(app.find("Libraries"))
    assert any(name.startswith("PySide6") and "LGPL" in licence for name, _, licence in libraries)
    assert __version__ in app.dismiss()


def test_help_opens_at_the_page_in_view(app):
    for entry in features.PAGES:
        app.go(entry.name)
        app.menu("Samewise Help")
        heading = (MANUAL / entry.manual).read_text(encoding="utf-8").splitlines()[0]
        title = heading.removeprefix("# ").replace("`", "")
        assert app.window.findChild(ManualWindow).browser.toPlainText().startswith(title)


def test_help_lists_every_page():
    assert sorted(CONTENTS) == sorted(page.stem for page in MANUAL.glob("*.md"))


def test_the_layout_is_remembered(matched_app, new_window):
    matched_app.click("Charts")
    matched_app.window.close()
    again = new_window()
    again.drop(SAMPLE)
    again.click("Find duplicates")
    assert not again.find("Charts").isChecked()


def takes_focus(control):
    is_focusable = control.focusPolicy() != Qt.FocusPolicy.NoFocus
    return control.isVisible() and is_focusable and not control.focusProxy()


def has_name(control):
    has_caption = isinstance(control, QAbstractButton) and control.text()
    return control.accessibleName() or has_caption or control.parent().accessibleName()


def test_every_page_fits_a_small_screen_with_named_controls_and_plain_labels(matched_app):
    for entry in features.PAGES:
        page = matched_app.go(entry.name)
        assert matched_app.window.size().toTuple() == (1280, 720), entry.name
        for label in page.findChildren(QLabel):
            if label.isVisible():
                assert label.textFormat() != Qt.TextFormat.AutoText, (entry.name, label.text())
        for kind in (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit):
            for control in page.findChildren(kind):
                if takes_focus(control):
                    assert has_name(control), (entry.name, control)
