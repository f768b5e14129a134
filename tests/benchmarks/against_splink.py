"""Samewise and Splink in turn, file to file, whole process: against_splink.py SPLINK_PYTHON FOLDER...

SPLINK_PYTHON is an interpreter that has splink. Each figure is the median of three runs.
"""

import sys
import tempfile
from pathlib import Path

from accuracy import match_command
from measuring import median, run
from score import labels, score

if __name__ == "__main__":
    for folder in map(Path, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as scratch:
            commands = {
                "Splink": [sys.argv[1], Path(__file__).with_name("splink_baseline.py"), folder],
                "Contact": [*match_command("Contact", folder), "--output"],
                "Automated": [*match_command("auto", folder), "--output"],
            }
            rounds = [
                [run(*command, f"{scratch}/{name}.csv") for name, command in commands.items()]
                for _ in range(3)
            ]
            costs = dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True))
            truth = labels(folder / "truth.csv", None)
            for name, cost in costs.items():
                precision, _, f1 = score(labels(f"{scratch}/{name}.csv", "cluster_id"), truth)
                ratio = costs["Splink"].seconds / cost.seconds
                print(
                    f"{folder.name:<10}{name:<10}{cost} {ratio:5.2f} x  precision {precision:.4f} F1 {f1:.4f}",
                    flush=True,
                )
