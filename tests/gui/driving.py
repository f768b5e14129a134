"""Use the real window as a person does: find controls by their names, click them, and wait."""

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QMenu, QWidget

from samewise.gui.widgets.messages import Dialog


class Driver:
    """Every step waits until no task is running and the pages have refreshed."""

    def __init__(self, window, answers):
        self.window, self.session = window, window.session
        self._answers = answers

    def wait_until_idle(self):
        quiet = 0
        while quiet < 3:
            running = list(self.session.tasks.running)
            for task in running:
                task.thread.join(60)
                assert not task.thread.is_alive(), f"a task did not end: {task.title}"
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            quiet = 0 if running else quiet + 1

    def go(self, page):
        self.window.show_page(page)
        self.wait_until_idle()
        return self.window.page(page)

    @property
    def dialog(self):
        """The open dialog that is on top, or None."""
        return QApplication.activeModalWidget()

    def find(self, name, kind=QWidget, within=None):
        """Return the one visible widget with this name or caption, in the topmost window."""
        visible = [
            one
            for one in (within or self.dialog or self.window).findChildren(kind)
            if one.isVisible()
        ]
        found = [one for one in visible if name in _names(one)]
        assert len(found) == 1, (
            f"{len(found)} called {name!r} among {sorted({n for w in visible for n in _names(w)})}"
        )
        return found[0]

    def click(self, name, within=None):
        button = self.find(name, QAbstractButton, within)
        assert button.isEnabled(), f"{name} is disabled"
        button.click()
        self.wait_until_idle()

    def choose(self, name, caption, within=None):
        """Pick from a drop-down list."""
        box = self.find(name, QComboBox, within)
        place = box.findText(caption)
        assert place >= 0, (
            f"{caption!r} is not among {[box.itemText(i) for i in range(box.count())]}"
        )
        box.setCurrentIndex(place)
        box.activated.emit(place)
        self.wait_until_idle()

    def type(self, name, text, within=None):
        """Replace a field's text."""
        field = self.find(name, within=within)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        self.wait_until_idle()

    def click_cell(self, view, row, column=0, modifier=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(row, column)
        view.scrollTo(index)
        QTest.mouseClick(
            view.viewport(), Qt.MouseButton.LeftButton, modifier, view.visualRect(index).center()
        )
        self.wait_until_idle()

    def menu(self, text):
        """Trigger the menu item with this text, less its "&"."""
        actions = [action for menu in self.window.findChildren(QMenu) for action in menu.actions()]
        (action,) = (action for action in actions if action.text().replace("&", "") == text)
        assert action.isEnabled(), f"{text} is disabled"
        action.trigger()
        self.wait_until_idle()

    def will_pick(self, *paths):
        """What the next of the system's file dialogs answers. With no paths, it is cancelled."""
        self._answers.append([str(path) for path in paths])

    def drop(self, *paths):
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (
            Qt.DropAction.CopyAction,
            dragged,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPoint(300, 300), *how))
        self.wait_until_idle()

    def text(self, within=None):
        """All that the visible labels say."""
        labels = (within or self.dialog or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    def dismiss(self):
        """Close the top dialog, and return what it said."""
        assert isinstance(self.dialog, Dialog), "no dialog is open"
        said = self.text()
        self.dialog.reject()
        self.wait_until_idle()
        return said


def cells(view):
    """A table's text, row by row."""
    model = view.model()
    return [
        [model.index(r, c).data() for c in range(model.columnCount())]
        for r in range(model.rowCount())
    ]


def _names(widget):
    caption = (
        widget.text().replace("&&", "\0").replace("&", "")
        if isinstance(widget, QAbstractButton)
        else ""
    )
    return {widget.accessibleName(), caption.replace("\0", "&")} - {""}
