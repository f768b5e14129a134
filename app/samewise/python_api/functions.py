"""`dedupe` and `link`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from samewise.core.naming import no_such_column
from samewise.jobs.model import Job
from samewise.jobs.runner import Given, Runner
from samewise.jobs.sources import UnreadableRowsError
from samewise.library.targets import TargetName
from samewise.python_api.arguments import checked
from samewise.python_api.options import Auto, Names, Tags, as_names, chosen_settings, tagged_columns
from samewise.python_api.results import LinkResult, Result, linked_table, typed_columns
from samewise.python_api.tables import FilePath, Input, Table, Tables, input_of, inputs_of
from samewise.store.errors import RejectedRowsError


@checked
def dedupe(
    table: Tables,
    *,
    find: TargetName | None = None,
    settings: FilePath | None = None,
    auto: Auto | None = None,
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
        tags: What each column holds, such as {"Surname": "SURNAME", "Mobile": "PHONE:mobile"}.
            Only these columns are matched. By default, the tags are guessed.
        country: The ISO code of the country for rows that state none. By default, it is guessed.
        skip_rejected: Whether to go on without the rows of a file that cannot be read.

    Raises:
        SamewiseError: Something is wrong with the input or the options. The message says what.
    """
    inputs = inputs_of(table)
    given = Given(tags=tagged_columns(tags), settings=chosen_settings(find, settings, auto))
    with advice_for_python():
        outcome = Runner(job_of(inputs, find, country, skip_rejected), given=given).run()
    return Result(outcome, inputs)


@checked
def link(
    table: Table,
    other: Table,
    *,
    bring: Names | None = None,
    find: TargetName | None = None,
    settings: FilePath | None = None,
    auto: Auto | None = None,
    tags: Tags | None = None,
    other_tags: Tags | None = None,
    country: str | None = None,
    skip_rejected: bool = False,
) -> LinkResult:
    """Look up each row of `table` in `other`, and return the rows with their best matches.

    Several rows may match the same row of `other`. A row that fits two different people equally
    well matches neither. The arguments that are not described here are as for `dedupe`.

    Args:
        bring: The columns of `other` to add to each row.
        tags: What the columns of `table` hold. By default, they are guessed.
        other_tags: What the columns of `other` hold. By default, they are guessed.
    """
    own_input = _with_tags(input_of(table), tags)
    other_input = _with_tags(input_of(other, "other"), other_tags)
    inputs = [own_input, other_input]
    given = Given(settings=chosen_settings(find, settings, auto))
    runner = Runner(job_of(inputs, find, country, skip_rejected), given=given)
    with advice_for_python():
        own_source, other_source = runner.read().sources

    other_columns = typed_columns(other_input, other_source)
    brought = {}
    for name in as_names(bring or ()):
        if name not in other_columns:
            raise no_such_column(name, other_columns)
        brought[name] = other_columns[name]

    best = runner.link()
    linked = linked_table(inputs, own_source, other_source, brought, best)
    return LinkResult(linked, runner.notices, inputs)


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
