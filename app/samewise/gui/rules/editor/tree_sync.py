"""Keeping the items of the rule tree in step with the document.

Items are updated in place wherever possible, so what is expanded or selected stays so.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from PySide6.QtWidgets import QTreeWidgetItem

from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.items import ItemContent, ItemState, RuleTreeItem, child_items
from samewise.rules.editing.outline import Heading, OutlineRow, outline
from samewise.rules.language.syntax import Address, Reference, Rule

# If there are more themes than this, they start collapsed.
_MAX_EXPANDED_THEMES = 6


class ItemSynchroniser:
    """This makes, updates and removes items to match the outline of the document.

    `counts` and `outcomes` are the results to show beside the rows.
    """

    def __init__(self, document: RuleDocument) -> None:
        self._document = document
        self._outline: dict[Heading, list[OutlineRow]] = {}
        self.counts: Mapping[Address, int] = {}
        self.outcomes: Mapping[Address, bool] = {}

    def synchronise(self, root: QTreeWidgetItem) -> None:
        """Make the items below the root match the document's latest analysis."""
        self._outline = outline(self._document.analysis)
        self._update_children(root, list(self._outline))

    def populate(self, item: RuleTreeItem) -> None:
        """Give an item its children, unless it has them already."""
        if not item.is_populated:
            item.is_populated = True
            self._update_children(item, self._child_rows(item.content))

    def expand(self, item: RuleTreeItem) -> None:
        """Populate and expand an item, even while the tree's signals are blocked."""
        self.populate(item)
        item.setExpanded(True)

    def update_item(self, item: RuleTreeItem) -> None:
        """Show an item's own sentence, diagnostics and results."""
        if isinstance(item.content, Heading):
            item.show_state(ItemState(str(item.content), is_heading=True, accepts_drops=True))
        else:
            item.show_state(self._row_state(item.content))

    def _child_rows(self, content: ItemContent) -> list[OutlineRow]:
        if isinstance(content, Heading):
            return self._outline[content]
        return content.child_rows()

    def _update_children(self, parent: QTreeWidgetItem, contents: Sequence[ItemContent]) -> None:
        old_items = child_items(parent)
        old_index_at = _match_old_items([item.content for item in old_items], contents)

        kept_indexes = set(old_index_at.values())
        for old_index in reversed(range(len(old_items))):
            if old_index not in kept_indexes:
                parent.takeChild(old_index)

        for index, content in enumerate(contents):
            if index in old_index_at:
                item = old_items[old_index_at[index]]
                item.content = content
                self.update_item(item)
                if item.is_populated:
                    self._update_children(item, self._child_rows(content))
            else:
                item = RuleTreeItem(content)
                parent.insertChild(index, item)
                self.update_item(item)
                if _starts_expanded(parent, content, contents):
                    self.expand(item)

    def _row_state(self, row: OutlineRow) -> ItemState:
        errors = row.own_diagnostics(self._document.errors)
        warnings = row.own_diagnostics(self._document.warnings)
        if errors:
            badge = "error"
        elif warnings:
            badge = "warning"
        elif row.is_included and row.is_statement:
            badge = "lock"
        else:
            badge = ""

        tooltip_lines = [diagnostic.message for diagnostic in errors + warnings]
        if row.is_included:
            tooltip_lines.append(f"From {row.file.name}:")
        tooltip_lines.append(row.node.span.of(row.file.tree.text))

        return ItemState(
            row.sentence_naming(self._document.text_columns),
            tooltip="\n".join(tooltip_lines),
            badge=badge,
            has_children=bool(row.child_rows()),
            can_drag=not row.is_included,
            accepts_drops=row.takes_parts and not row.is_included,
            count_text=self._count_text(row),
            count_tooltip=row.count_description,
            holds=self.outcomes.get(row.address),
        )

    def _count_text(self, row: OutlineRow) -> str:
        count = self.counts.get(row.address)
        return "" if count is None else row.count_text(count)


def _starts_expanded(
    parent: QTreeWidgetItem, content: ItemContent, siblings: Sequence[ItemContent]
) -> bool:
    """Return whether a new item is expanded at once."""
    if isinstance(content, Heading) or not isinstance(parent, RuleTreeItem):
        return True
    if not content.is_statement:
        return not isinstance(content.inner_node, Reference)
    if parent.row:
        # These are the definitions under a reference. The last is the loosest.
        return content is siblings[-1]
    if parent.content is Heading.THEMES:
        return len(siblings) <= _MAX_EXPANDED_THEMES
    return True


def _match_old_items(old: Sequence[ItemContent], new: Sequence[ItemContent]) -> dict[int, int]:
    """Map the index of each new content to that of the old item that can go on showing it.

    A diff pairs what is unchanged, and also rows that were changed where they stood.
    """
    old_keys = [_diff_key(content) for content in old]
    new_keys = [_diff_key(content) for content in new]
    diff = SequenceMatcher(None, old_keys, new_keys, autojunk=False)

    old_index_at: dict[int, int] = {}
    for change, old_start, old_end, new_start, new_end in diff.get_opcodes():
        is_changed_row = change == "replace" and isinstance(old[old_start], OutlineRow)
        if change == "equal" or is_changed_row:
            old_indexes = range(old_start, old_end)
            new_indexes = range(new_start, new_end)
            old_index_at.update(zip(new_indexes, old_indexes, strict=False))
    return old_index_at


def _diff_key(content: ItemContent) -> object:
    """Return what identifies a content across an edit. A rule is known by its left side alone."""
    if isinstance(content, Heading):
        return content
    node = content.node
    if isinstance(node, Rule):
        return (node.name, node.level, node.group)
    return node
