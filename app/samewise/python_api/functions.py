"""`dedupe` and `link`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.jobs.model import STORE_SUFFIX, Job, Link
from samewise.jobs.runner import Given, Runner
from samewise.jobs.settings import parse_threshold
from samewise.jobs.sources import UnreadableRowsError
from samewise.library.targets import TargetName
from samewise.python_api.arguments import checked
from samewise.python_api.link_result import LinkResult
from samewise.python_api.options import Auto, Names, Tags, as_names, chosen_settings, tagged_columns
from samewise.python_api.results import Result
from samewise.python_api.tables import (
    FilePath,
    Input,
    Table,
    Tables,
    absolute_path,
    input_of,
    inputs_of,
)
from samewise.store.errors import RejectedRowsError


@checked
def dedupe(
    table: Tables,
    *,
    find: TargetName | None = None,
    settings: FilePath | None = None,
    auto: Auto | None = None,
    exact_on: Names | None = None,
    threshold: float | str | None = None,
    tags: Tags | None = None,
    country: str | None = None,
    skip_rejected: bool = False,
) -> Result:
    """Find the duplicates in a table, or within and across several.

    Args:
        table: The path of a file, a `File`, or a pandas, Polars or Arrow table. Several go in
            a list, or in a dict that gives each its name.
        find: "people", "households", "addresses" or "organisations". By default, it is what the
            table seems to list. People and organisations are matched by a model that is learned
            from the table, and households and addresses by presets.
        settings: The name of a preset or of settings in your library, or the path of a rules or
            scenarios file. It takes the place of `find`.
        auto: "person" or "business", which is like `find` but adds the Match and Group columns.
        exact_on: The columns in which rows must be equal, or "*" for all but the ID. It takes the
            place of `find`.
        threshold: The loosest level that matches, such as "close". With settings that give
            scores, it can be the lowest score that matches.
        tags: What each column holds, such as {"Surname": "SURNAME", "Mobile": "PHONE:mobile"}.
            Only these columns are matched. By default, the tags are guessed.
        country: The ISO code of the country for rows that state none. By default, it is guessed.
        skip_rejected: Whether to go on without the rows of a file that cannot be read.

    Raises:
        SamewiseError: Something is wrong with the input or the options. The message says what.
    """
    inputs = inputs_of(table)
    chosen = chosen_settings(find, settings, auto, exact_on)
    given = Given(tags=tagged_columns(tags), settings=chosen)
    job = job_of(inputs, find, country, skip_rejected)
    job = replace(job, threshold=parse_threshold(threshold))
    with advice_for_python():
        outcome = Runner(job, given=given).run()
    return Result(outcome, inputs)


@checked
def link(
    table: Table,
    other: Table,
    *,
    bring: Names | None = None,
    one_to_one: bool = False,
    find: TargetName | None = None,
    settings: FilePath | None = None,
    auto: Auto | None = None,
    tags: Tags | None = None,
    other_tags: Tags | None = None,
    country: str | None = None,
    skip_rejected: bool = False,
) -> LinkResult:
    """Look up each row of `table` in `other`, and return the rows with their best matches.

    A row that fits two different people equally well matches neither. The arguments that are not
    described here are as for `dedupe`.

    Args:
        other: Another table, or the path of a store.
        bring: The columns of `other` to add to each row.
        one_to_one: Whether neither side lists anyone twice, so that no row is used twice. By
            default, several rows may match the same row of `other`.
        tags: What the columns of `table` hold. By default, they are guessed.
        other_tags: What the columns of `other` hold. By default, they are guessed.
    """
    inputs = [_with_tags(input_of(table), tags)]
    store = _store_path(other)
    if not store:
        inputs.append(_with_tags(input_of(other, "other"), other_tags))
    elif other_tags:
        raise SamewiseError("A store's records keep their own tags. Leave out other_tags.")

    job = job_of(inputs, find, country, skip_rejected)
    job = replace(job, store=store, link=Link(one_to_one, as_names(bring or ())))
    given = Given(settings=chosen_settings(find, settings, auto))
    with advice_for_python():
        outcome = Runner(job, given=given).run()
    return LinkResult(outcome, inputs, store)


def job_of(
    inputs: Sequence[Input], find: TargetName | None, country: str | None, skip_rejected: bool
) -> Job:
    """Return a job that matches the inputs and writes nothing."""
    sources = tuple(given.job_source for given in inputs)
    return Job(sources, skip_rejected=skip_rejected, country=country or "", find=find or "")


@contextmanager
def advice_for_python() -> Iterator[None]:
    """Make the errors about rejected rows name the keyword argument that skips them."""
    advice = "Pass skip_rejected=True to leave those rows out."
    try:
        yield
    except UnreadableRowsError as error:
        raise UnreadableRowsError(error.problem, error.count, advice) from None
    except RejectedRowsError as error:
        raise RejectedRowsError(f"{error}\n{advice}", error.rejected) from None


def _with_tags(given: Input, tags: Tags | None) -> Input:
    return replace(given, job_source=replace(given.job_source, tags=tagged_columns(tags) or None))


def _store_path(other: object) -> str:
    """Return the whole path of a store, or "" if this is not the path of one."""
    if isinstance(other, str | os.PathLike) and Path(other).suffix == STORE_SUFFIX:
        return str(absolute_path(other))
    return ""
