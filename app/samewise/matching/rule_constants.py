"""This module refuses a rule's constant that no standardised value could equal.

Such a test would never hold, so a `@never` that relied on it would silently keep nobody apart.
"""

from __future__ import annotations

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.judge import Judge
from samewise.matching.prepared import Context, Prepared
from samewise.rules.comparators.results import Constant
from samewise.rules.language.comparisons import Comparison, LettersAndDigits
from samewise.rules.language.plan import Check, walk
from samewise.rules.text_codes import simplified
from samewise.standardise.folding import fold_text
from samewise.standardise.lexicon import PlaceholderKind
from samewise.standardise.pipeline import standardise
from samewise.standardise.placeholders import listed_values
from samewise.standardise.vocabulary import Element

# Each of these elements is a whole cell, so a constant can be standardised as a cell would be.
_TAG_OF_ELEMENT = {
    Element.COUNTRY: Tag.COUNTRY,
    Element.POSTCODE: Tag.POSTCODE,
    Element.DATE: Tag.DATE,
    Element.PHONE: Tag.PHONE,
    Element.EMAIL: Tag.EMAIL,
    Element.WEBSITE: Tag.WEBSITE,
    Element.IDENTIFIER: Tag.IDENTIFIER,
}


def check_constants(judge: Judge, prepared: Prepared) -> None:
    """Raise SamewiseError if a test names a value that standardising would blank or rewrite."""
    for node in walk(*judge.nodes, *judge.nevers):
        if not isinstance(node, Check):
            continue
        for result in node.comparison.results:
            if isinstance(result, Constant):
                _check_constant(result, node, prepared)


def _check_constant(constant: Constant, check: Check, prepared: Prepared) -> None:
    comparison = check.comparison
    # Other filters can make nearly any text out of a value.
    if comparison.filters not in ((), (LettersAndDigits(),)):
        return

    folded = fold_text(constant.text)
    compared = _compared_form(constant.text, comparison, prepared.context)
    if compared == folded:
        return

    # A record of another country may be standardised differently, and so hold the constant.
    texts = prepared.comparer.operand(check).values.texts
    if comparison.filters:
        texts = simplified(texts)
    if texts.index(folded).as_py() > 0:
        return

    test = f"{comparison.element}.{comparison.comparator.name}[{constant}]"
    if compared:
        raise SamewiseError(
            f'{test} cannot hold, because that value is compared as "{compared}". Write it so.'
        )
    raise SamewiseError(
        f"{test} cannot hold, because that value is read as a blank. Test for OnePopulated or "
        "NonePopulated, or take the value off the list of placeholders."
    )


def _compared_form(text: str, comparison: Comparison, context: Context) -> str:
    """Return what a comparison would see of a cell that held the text."""
    form = fold_text(text)
    tag = _TAG_OF_ELEMENT.get(comparison.element)
    if tag:
        source = Source.of_rows("constant", ["value"], [[text]])
        records = Records((source.tagged([TaggedColumn("value", tag, "")]),))
        elements, _ = standardise(records, context.country, context.lexicon, context.learned)
        column = elements.column(comparison.element, comparison.modifier, "")
        form = column.decode()[0].as_py() or ""
    elif form in listed_values(context.lexicon, PlaceholderKind.TEXT):
        form = ""

    if comparison.filters:
        form = simplified(pa.array([form]))[0].as_py()
    return form
