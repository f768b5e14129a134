"""The command `samewise serve`."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.failures import only_first_ctrl_c
from samewise.cli.parameters import flag, option, path_argument
from samewise.cli.store_printing import print_notices
from samewise.cli.terminal import print_message
from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.server.stores import Stores

_DEFAULT_PORT = 7701


def serve(
    folder: Annotated[
        Path, path_argument("FOLDER", "The folder that holds the stores, and is the workspace.")
    ],
    port: Annotated[
        int, option("--port", "N", f"The port on 127.0.0.1. {_DEFAULT_PORT} by default.")
    ] = _DEFAULT_PORT,
    base_path: Annotated[
        str, option("--base-path", "PATH", "What goes before /match, for existing clients.")
    ] = "",
    no_token: Annotated[
        bool, flag("--no-token", "Let any program on this machine call the API.")
    ] = False,
) -> None:
    """Answer the REST API for every store in a folder."""
    from samewise.library.workspace import Workspace
    from samewise.server.app import Server, chosen_token
    from samewise.server.stores import Stores

    if not folder.is_dir():
        raise SamewiseError(f"{folder} is not a folder. Name the folder that holds the stores.")
    stores = Stores(folder=folder.absolute())
    workspace = Workspace(folder.absolute())
    token = None if no_token else chosen_token()

    # Ctrl-C is the ordinary way to end this command.
    with (
        suppress(KeyboardInterrupt),
        only_first_ctrl_c(),
        Server(stores, workspace, token, port, base_path) as server,
    ):
        _print_stores(stores)
        print_message(f"Listening at {server.docs_url}. Press Ctrl-C to stop.")
        if token and not os.environ.get("SAMEWISE_TOKEN"):
            print_message(f"Token: {token}")
        server.wait()


def _print_stores(stores: Stores) -> None:
    for name in stores.names():
        try:
            if stores[name].locked:
                print_message(f"Serving {name} (locked)")
            else:
                print_message(f"Serving {name}")
            print_notices(stores[name])
        except SamewiseError as error:
            print_message(f"Not serving {name} for now: {error}")
