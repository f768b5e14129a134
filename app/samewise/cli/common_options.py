"""Single options and arguments that several commands have."""

from pathlib import Path
from typing import Annotated

from samewise.cli.parameters import flag, option, path_argument, path_option

StoreArgument = Annotated[Path, path_argument("STORE", "The store, a .samewise file.")]

CountryOption = Annotated[
    str, option("--country", "ISO", "The country of the records that state none.")
]
ExactOption = Annotated[
    bool, flag("--exact", "In CSV, leave cells that look like formulas as they are.")
]
OUTPUT = path_option(
    "--output", "FILE", "The file to write, such as out.csv, out.xlsx or out.parquet."
)
OutputOption = Annotated[Path | None, OUTPUT]
SourceOption = Annotated[
    str | None, option("--source", "NAME", "Which source, if the store has several.")
]
WorkspaceOption = Annotated[
    Path | None,
    path_option("--workspace", "FOLDER", "By default, the one last opened in the window."),
]
RemoveBackupsFlag = Annotated[
    bool, flag("--remove-backups", "Also remove the store's backups, wherever they are.")
]
