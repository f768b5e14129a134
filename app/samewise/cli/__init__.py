"""The command line, built on typer.

`main` lists the commands. Each command is a function in a module named `*_command` or `*_commands`,
and its docstring is its help. Options that commands share are in the modules named `*_options`.

A command imports the engine inside its function, so that `--help` does not wait for it.
"""
