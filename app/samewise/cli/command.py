"""What all commands have in common: how their arguments are split, their help, and their start."""

import inspect
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperOption

from samewise.cli.failures import stop_signals_as_ctrl_c
from samewise.cli.parameters import WrongOptionsError, with_shared_options

# One or two minus signs and a name, perhaps with "=VALUE". Neither "-5" nor "-x y" is an option.
_OPTION = re.compile(r"--?[A-Za-z][^\s=]*(=.*)?", re.DOTALL)
_END_OF_OPTIONS = "--"


class Command(TyperCommand):
    """A typer command with plain help in sections, whose values may begin with a minus sign.

    Typer does not publish the classes of its contexts and formatters, so they are `Any` here.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parse the arguments, with the positional ones moved behind "--".

        Typer would otherwise take a unique ID such as -5 for an option.
        """
        options = []
        positionals: list[str] = []
        remaining = deque(args)
        while remaining:
            word = remaining.popleft()
            if word == _END_OF_OPTIONS:
                break
            if _OPTION.fullmatch(word):
                options += self._take_option(ctx, word, remaining)
            else:
                positionals.append(word)
        return super().parse_args(ctx, [*options, _END_OF_OPTIONS, *positionals, *remaining])

    def invoke(self, ctx: Any) -> None:
        """Run the command, with logging on and with a request to stop treated as Ctrl-C."""
        from samewise.core.logs import configure_logging

        configure_logging()
        try:
            with stop_signals_as_ctrl_c():
                super().invoke(ctx)
        except WrongOptionsError as error:
            ctx.fail(str(error))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Return the words of the usage line that follow the command's name."""
        pieces = []
        for parameter in self.params:
            if isinstance(parameter, TyperArgument):
                metavar = str(parameter.metavar)
                pieces.append(metavar if parameter.required else f"[{metavar}]")
        return [*pieces, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Write the help's lists of arguments and options. Typer has sections only with rich."""
        sections: dict[str, list[tuple[str, str]]] = defaultdict(list, Arguments=[], Options=[])
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((str(parameter.metavar), parameter.help or ""))
            elif isinstance(parameter, TyperOption):
                term = f"{', '.join(sorted(parameter.opts, key=len))} {parameter.metavar or ''}"
                heading = parameter.rich_help_panel or "Options"
                sections[heading].append((term.strip(), parameter.help or ""))

        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def _take_option(self, ctx: Any, name: str, remaining: deque[str]) -> list[str]:
        """Return an option with its value, which is taken from the remaining words.

        An option whose metavar ends in "..." takes every word up to the next option.
        """
        metavar = next((each.metavar for each in self.params if name in each.opts), None)
        if metavar is None:
            # It is a flag, or has "=VALUE" in it, or is unknown and left for typer to refuse.
            return [name]

        # Without this, "--output --exact" would write a file of that name.
        if not remaining or _is_long_option(remaining[0]):
            ctx.fail(f"{name} needs a value: {name} {metavar}")
        words = [name, remaining.popleft()]
        while metavar.endswith("...") and remaining and not remaining[0].startswith("-"):
            words += [name, remaining.popleft()]
        return words


def command_group(
    commands: Iterable[Callable[..., None]], *, help: str, epilog: str | None = None
) -> typer.Typer:
    """Return a group of commands, each named after its function and described by its docstring."""
    group = typer.Typer(
        help=help,
        epilog=epilog,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={
            "help_option_names": ["--help", "-h"],
            "max_content_width": 100,
            # Without a default, typer imports pydantic to check that the group had no --help,
            # which doubles the time that a command's own --help takes.
            "default_map": {"help": False},
        },
    )
    for command in commands:
        # Typer would cut a long docstring short in the list of commands.
        register = group.command(cls=Command, short_help=inspect.getdoc(command))
        register(with_shared_options(command))
    return group


def _is_long_option(word: str) -> bool:
    return word == _END_OF_OPTIONS or (word.startswith("--") and bool(_OPTION.fullmatch(word)))
