"""Random edits of rule text must agree with the same edits of a plain tree."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.rule_samples import (
    assert_formatting_is_safe,
    comment_texts,
    comparisons,
    expressions,
    groups,
    operators,
)
from samewise.rules.editing import operations
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import (
    ElementTest,
    Junction,
    Negation,
    children,
)

START = """Leaf.L0 = { Phone [exactmatch] }  // 1
/* 2 */ Match.L0={ /* 3 */ Leaf.L0 // 4
    & ( Date[NoMatch] /* 5 */| ! /* 6 */ #[Home] . ( Leaf. /* 7 */ L1 ) ) // 8
    & Email[NoMatch] // 9
}
Surname.L1={[ExactMatch]|(// 10
 RootName.Levenshtein[1]&Leaf.L0 // 11
)} @never={Gender[NoMatch]} // 12
Match.L3={#[*].(Leaf.L0|Title[NoMatch])}"""


class Model:
    """This is the oracle: a tree of plain lists that is edited in place, with no text at all.

    The `parts` take the place of the children of `node`, which are not kept up to date.
    """

    def __init__(self, node, parent=None):
        self.node = node
        self.parent = parent
        self.parts = [Model(child, self) for child in children(node)]

    def walk(self, path):
        """Yield this model and all below it, each with its path."""
        yield path, self
        for index, part in enumerate(self.parts):
            yield from part.walk((*path, index))

    def replace_with(self, other):
        """Put another model in this one's place."""
        siblings = self.parent.parts
        siblings[siblings.index(self)] = other
        other.parent = self.parent

    def wrap_in(self, node):
        """Make this the only part of a new model of `node`, and return that."""
        wrapper = Model(node)
        self.replace_with(wrapper)
        wrapper.parts = [self]
        self.parent = wrapper
        return wrapper

    def insert(self, index, other, operator):
        """Insert a part. Unless this is a junction of several parts, `operator` joins them."""
        junction = self
        if not isinstance(self.node, Junction):
            junction = self.wrap_in(Junction(operator, ()))
        if len(junction.parts) == 1:
            junction.node = replace(junction.node, operator=operator)
        junction.parts.insert(index, other)
        other.parent = junction

    def remove(self):
        """Remove this model, and any above it that is left empty."""
        if self.parent:
            self.parent.parts.remove(self)
            if not self.parent.parts:
                self.parent.remove()

    def meaning(self, outer_groups=()):
        """Return a value that is equal for models that mean the same.

        Parentheses round one part mean nothing, and the innermost groups win.
        """
        node = self.node
        own_groups = getattr(node, "groups", ()) or outer_groups
        if not self.parts:
            return replace(node, groups=own_groups)
        if isinstance(node, Junction) and len(self.parts) == 1:
            return self.parts[0].meaning(own_groups)

        kind = node.operator if isinstance(node, Junction) else type(node)
        return kind, own_groups, [part.meaning() for part in self.parts]


class RandomEdit:
    """This draws an expression, and makes one edit to it in both the models and the text.

    Each edit changes the models in place and returns the new text. The first statement defines
    the rule that new references use, so it is never edited.
    """

    def __init__(self, draw, text, models):
        expression_models = []
        for index, statement in enumerate(models[1:], start=1):
            for path, model in statement.walk((index,)):
                if model is not statement:
                    expression_models.append((path, model))

        self.draw = draw
        self.text = text
        self.targets = st.sampled_from(expression_models)
        self.path, self.model = draw(self.targets)
        self.operator = draw(operators)
        self.index = draw(st.integers(0, 3))

    def apply(self):
        """Draw one of the edits and make it."""
        edits = [
            self.move,
            self.insert,
            self.remove,
            self.substitute,
            self.wrap,
            self.negate,
            self.unwrap,
            self.set_groups,
            self.set_comparison_or_operator,
        ]
        edit = self.draw(st.sampled_from(edits))
        return edit()

    def move(self):
        target_path, target = self.draw(self.targets)
        text = operations.move_node(self.text, self.path, target_path, self.index, self.operator)
        target.insert(self.index, Model(self.model.node), self.operator)
        self.model.remove()
        return text

    def insert(self):
        node = self.draw(expressions)
        self.model.insert(self.index, Model(node), self.operator)
        return operations.insert_node(self.text, self.path, self.index, node, self.operator)

    def remove(self):
        self.model.remove()
        return operations.remove_nodes(self.text, [self.path])

    def substitute(self):
        node = self.draw(expressions)
        self.model.replace_with(Model(node))
        return operations.replace_node(self.text, self.path, node)

    def wrap(self):
        siblings = self.model.parent.parts
        indexes = sorted({self.path[-1], self.index % len(siblings)})
        first, *others = [siblings[index] for index in indexes]
        wrapper = first.wrap_in(Junction(self.operator, ()))
        for other in others:
            siblings.remove(other)
            wrapper.insert(1, other, self.operator)

        paths = [(*self.path[:-1], index) for index in indexes]
        return operations.wrap_nodes(self.text, paths, self.operator)

    def negate(self):
        self.model.wrap_in(Negation(self.model.node))
        return operations.negate_node(self.text, self.path)

    def unwrap(self):
        text = operations.unwrap_node(self.text, self.path)
        siblings = self.model.parent.parts
        if len(siblings) > 1 or len(self.model.parts) == 1:
            index = self.path[-1]
            siblings[index : index + 1] = self.model.parts
        return text

    def set_groups(self):
        new_groups = self.draw(groups)
        self.model.node = replace(self.model.node, groups=new_groups)
        return operations.set_groups(self.text, self.path, new_groups)

    def set_comparison_or_operator(self):
        if isinstance(self.model.node, ElementTest):
            comparison = self.draw(comparisons())
            self.model.node = replace(self.model.node, comparison=comparison)
            return operations.set_comparison(self.text, self.path, comparison)
        text = operations.set_operator(self.text, self.path, self.operator)
        self.model.node = replace(self.model.node, operator=self.operator)
        return text


@settings(max_examples=150)
@given(st.data())
def test_random_edits_give_valid_text_that_means_what_the_tree_says(data):
    text = START
    untouched_start = START.partition("Match")[0].rstrip()
    for _ in range(5):
        models = [Model(statement) for statement in parse_tree(text).statements]
        try:
            text = RandomEdit(data.draw, text, models).apply()
        except EditError as error:
            # Of these edits, only removing the last Match rule can break the rules.
            assert "break the rules" not in str(error) or "no Match rule" in str(error)
            continue

        statements = parse_rules(text).analysis.tree.statements
        expected = [model.meaning() for model in models if model.parts]
        assert [Model(statement).meaning() for statement in statements] == expected
        assert comment_texts(text) == comment_texts(START)
        assert text.startswith(untouched_start)
    assert_formatting_is_safe(text)
