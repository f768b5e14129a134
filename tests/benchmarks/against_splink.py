"""Time Samewise and Splink in turn, from file to file: against_splink.py SPLINK_PYTHON FOLDER...

SPLINK_PYTHON is an interpreter that has splink. Each figure is the median of three runs.
"""

import sys
import tempfile
from pathlib import Path

from accuracy import match_command
from measuring import median, run
from score import labels, score

ROUNDS = 3


def compare(splink_python, folder, scratch):
    """Print the cost and the accuracy of each matcher on one folder."""
    # Each command is followed by the file that it writes.
    commands = {
        "Splink": [splink_python, Path(__file__).with_name("splink_baseline.py"), folder],
        "Contact": [*match_command("Contact", folder), "--output"],
        "Default": [*match_command("default", folder), "--output"],
    }
    costs = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            costs[name].append(run(*command, f"{scratch}/{name}.csv"))

    truth = labels(folder / "truth.csv", None)
    for name in commands:
        cost = median(costs[name])
        speed = median(costs["Splink"]).seconds / cost.seconds
        precision, _, f1 = score(labels(f"{scratch}/{name}.csv", "cluster_id"), truth)
        accuracy = f"precision {precision:.4f} F1 {f1:.4f}"
        print(f"{folder.name:<10}{name:<10}{cost} {speed:5.2f} x  {accuracy}", flush=True)


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch_folder:
            compare(sys.argv[1], Path(argument), scratch_folder)
