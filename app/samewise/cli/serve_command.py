"""`samewise serve`."""

from __future__ import annotations

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from samewise.cli import options as shared
from samewise.cli.terminal import say
from samewise.errors import SamewiseError


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "serve", serve)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="holds the stores, and is the workspace")
    parser.add_argument("--port", type=int, default=7701, metavar="N", help="on 127.0.0.1; 7701 unless given")
    parser.add_argument("--base-path", default="", metavar="PATH", help="goes before /match, for existing clients")
    parser.add_argument("--no-token", action="store_true", help="let any program on this machine call the API")


def serve(options: Namespace) -> None:
    """Answer the REST API for every store in a folder."""
    from samewise.api.server import Server, chosen_token
    from samewise.api.stores import Stores
    from samewise.workspace.folders import Workspace

    if not (folder := options.folder.absolute()).is_dir():
        raise SamewiseError(f"{options.folder} is not a folder. Name the folder that holds the stores.")
    stores, token = Stores(folder=folder), None if options.no_token else chosen_token()
    with (
        suppress(KeyboardInterrupt),
        Server(stores, Workspace(folder), token, options.port, options.base_path) as server,
    ):
        for name in stores.names():
            try:
                say(f"Serving {name}" + " (locked)" * stores[name].locked)
            except SamewiseError as error:
                say(f"Not serving {name} for now: {error}")
        say(f"Listening at {server.docs_url}. Press Ctrl-C to stop.")
        if token and not os.environ.get("SAMEWISE_TOKEN"):
            say(f"Token: {token}")
        server.wait()
