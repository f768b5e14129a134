"""The frozen program's entry point."""

import os
import sys

from samewise.cli.main import main

# A program with no console has no standard streams, and libraries write to them unasked.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115

sys.exit(main())
