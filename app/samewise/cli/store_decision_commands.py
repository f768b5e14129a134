"""The `samewise store` commands that make and list decisions about pairs of records."""

from typing import Annotated, Literal

from samewise.cli.common_options import SourceOption, StoreArgument
from samewise.cli.parameters import argument, flag, option
from samewise.cli.passphrases import open_store
from samewise.cli.store_printing import print_change
from samewise.cli.terminal import print_result


def decide(
    store_path: StoreArgument,
    verdict: Annotated[
        Literal["same", "different", "withdraw", "confirm"],
        argument("VERDICT", "One of same, different, withdraw, confirm."),
    ],
    unique_ids: Annotated[tuple[str, str], argument("UNIQUE_ID UNIQUE_ID", "The two records.")],
    source: SourceOption = None,
    other_source: Annotated[
        str | None,
        option("--other-source", "NAME", "The second record's source, if it is another."),
    ] = None,
    note: Annotated[str, option("--note", "TEXT", "A note to keep with the decision.")] = "",
    replace: Annotated[
        bool, flag("--replace", "Withdraw the decisions that this one contradicts.")
    ] = False,
) -> None:
    """Decide that two records are the same or different, or withdraw or confirm that."""
    with open_store(store_path) as store:
        first = store.records.get(unique_ids[0], source).internal_id
        second = store.records.get(unique_ids[1], other_source or source).internal_id
        if verdict == "withdraw":
            change = store.decisions.withdraw(first, second)
        elif verdict == "confirm":
            change = store.decisions.confirm(first, second, replacing=replace)
        else:
            are_same = verdict == "same"
            change = store.decisions.add(first, second, are_same, note=note, replacing=replace)
        print_change(store, change)


def decisions(store_path: StoreArgument) -> None:
    """List the decisions."""
    with open_store(store_path) as store:
        for decision in store.decisions.all():
            line = f"{decision.time}  {decision.user}  {decision}"
            if decision.suspended:
                line += " (suspended)"
            print_result(f"{line}  {decision.note}".rstrip())
