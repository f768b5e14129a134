"""Making a suggested edit in the editors, with a version kept before it and after it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from samewise.core.errors import SamewiseError
from samewise.evaluate.accuracy import Accuracy
from samewise.evaluate.suggestions.edits import Edit
from samewise.gui.rules.editors import EditorStack
from samewise.gui.rules.model import RulesEditorModel
from samewise.library.versions import record_accuracy
from samewise.rules.keys.editing import with_key
from samewise.rules.keys.files import parse_keys


def apply_suggestion(
    model: RulesEditorModel, editors: EditorStack, edit: Edit, accuracy: Accuracy
) -> None:
    """Make an edit to the open rules, whose accuracy this is. A preset is copied first."""
    message = "The edit is made."
    if model.read_only:
        name = model.library.free_name(f"My {model.document.name}")
        model.open(model.library.add(replace(model.document, name=name)))
        message = f"Presets cannot be changed, so the edit is made in a copy, {name}."

    document = model.document
    keys_text = _edited_keys(document.keys, edit)
    # The history is a convenience, which must not stand in the way of the edit.
    with suppress(SamewiseError):
        model.keep_version("Edited")
        if model.entry:
            record_accuracy(model.entry.path, document, accuracy)

    editors.rules.rules.apply(lambda text: edit.text_after(text, document.folder))
    if keys_text != document.keys:
        editors.keys.set_text(keys_text)
    with suppress(SamewiseError):
        model.keep_version(edit.sentence)
    model.parse_pending_edits()
    model.session.announce(message)


def _edited_keys(text: str, edit: Edit) -> str:
    if edit.removed_key:
        text = with_key(text, parse_keys(text).index(edit.removed_key), None)
    if edit.added_key:
        text = with_key(text, len(parse_keys(text)), edit.added_key)
    return text
