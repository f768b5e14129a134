"""The tests of the rules editor share this driver and these sample rules."""

from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QToolButton

from gui.driving import Driver
from samewise.gui.rules.editor.items import SENTENCE
from samewise.gui.rules.editor.rules import VISUAL, RulesEditor
from samewise.gui.state.tasks import Tasks
from samewise.gui.widgets.theme import apply_theme
from samewise.standardise.vocabulary import Element

Key = Qt.Key
Modifier = Qt.KeyboardModifier
LEFT_BUTTON = Qt.MouseButton.LeftButton
CONTROL = Modifier.ControlModifier

PHONES = {Element.SURNAME: ("",), Element.PHONE: ("Home", "Work")}

RULES = """// About 🙂 people.
Match.Exact={Name.Close & Postcode[ExactMatch] /* near */ & !Gender[NoMatch]}

Name.Close  =  {Surname.Levenshtein[80%] | Email[ExactMatch]}  // loose
"""

# These are the sentences of the tests in RULES.
POSTCODES = "Postcodes are the same"
GENDERS = "Genders do not differ"
EMAILS = "Emails are the same"
SURNAMES = "Surnames are at least 80% alike in spelling"


class EditorDriver(Driver):
    """This uses a rules editor by itself. A row is named by the start of its sentence."""

    def __init__(self, editor):
        self.window = editor
        self.editor = editor
        self.tree = editor.visual.tree
        self.code = editor.text_editor.main_view

    def wait_until_idle(self):
        """Check any edit at once, and deliver the events that are waiting."""
        self.editor.rules.check_if_pending()
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self, text, tab=VISUAL, folder=None, read_only=False):
        """Open rule text in one of the tabs."""
        self.editor.set_document(text, folder, read_only)
        self.editor.tabs.setCurrentIndex(tab)
        self.wait_until_idle()

    def item(self, sentence):
        """Return the first item whose sentence starts so."""
        items = self.tree.all_items()
        return next(item for item in items if item.text(SENTENCE).startswith(sentence))

    def select(self, *sentences):
        """Click the first row, then Ctrl-click the others."""
        for index, sentence in enumerate(sentences):
            item = self.item(sentence)
            self.tree.scrollToItem(item)
            centre = self.tree.visualItemRect(item).center()
            modifier = CONTROL if index > 0 else Modifier.NoModifier
            QTest.mouseClick(self.tree.viewport(), LEFT_BUTTON, modifier, centre)
            self.wait_until_idle()

    def drag(self, sentence, target, position="OnItem"):
        """Drop one row on another. Only the drop is real, as Qt needs a real pointer to drag."""
        self.select(sentence)
        self.tree.drop_selected(self.item(target), self.tree.DropIndicatorPosition[position])
        self.wait_until_idle()

    def add(self, caption):
        """Choose an entry of the Add menu."""
        menu = self.find("Add", QToolButton).menu()
        (action,) = [action for action in menu.actions() if action.text() == caption]
        assert action.isEnabled()
        action.trigger()
        self.wait_until_idle()

    def add_test(self, field, entry="Test…", action="Add test"):
        """Choose an entry of the Add menu that asks for a test, and say what that compares."""
        self.add(entry)
        self.choose("Compare", field)
        self.click(action)

    def press(self, key, modifier=Modifier.NoModifier):
        """Press a key in the text if that is showing, or else in the tree."""
        text_editor = self.editor.text_editor
        widget = text_editor.current_view if text_editor.isVisible() else self.tree
        self.editor.activateWindow()
        widget.setFocus()
        self.wait_until_idle()
        QTest.keyClick(widget, key, modifier)
        self.wait_until_idle()

    def enter(self, name, text):
        """Type in a field, then press Enter."""
        field = self.find(name)
        self.type(name, text)
        QTest.keyClick(field, Key.Key_Return)
        self.wait_until_idle()

    def options(self, name):
        """Return the captions in a drop-down list."""
        box = self.find(name, QComboBox)
        return [box.itemText(index) for index in range(box.count())]

    def put_cursor(self, before):
        """Put the cursor before some text, in the view that is showing."""
        view = self.editor.text_editor.current_view
        view.move_cursor_to(view.text().index(before))

    @property
    def selected(self):
        """Return the sentences of the selected rows."""
        return [item.text(SENTENCE) for item in self.tree.selectedItems()]

    @property
    def problems(self):
        """Return the lines of the list of problems."""
        widget = self.editor.diagnostic_list.list
        return [widget.item(index).text() for index in range(widget.count())]


@contextmanager
def open_editor(qtbot):
    """Show an empty rules editor, and give its driver."""
    apply_theme("light")
    tasks = Tasks()
    editor = RulesEditor(tasks)
    qtbot.addWidget(editor)
    editor.resize(650, 560)
    editor.show()
    editor.activateWindow()
    yield EditorDriver(editor)
    tasks.shut_down()
