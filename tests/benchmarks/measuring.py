"""Measure what a whole process costs.

This needs GNU time, because a direct child of this process would inherit its peak memory.
"""

import subprocess
import tempfile
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """The time and the peak memory that a command took, with what it printed."""

    seconds: float
    cpu_seconds: float
    mebibytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.cpu_seconds:7.2f} CPU s {self.mebibytes:6.0f} MiB"


def run(*command, **options):
    """Run a command and return its cost. Exit if it fails."""
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["/usr/bin/time", "-f", "%e %U %S %M", "-o", report.name, *words]
        done = subprocess.run(timed, capture_output=True, text=True, **options)
        if done.returncode:
            raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")
        seconds, user, system, kibibytes = map(float, report.read().split())
    return Cost(seconds, user + system, kibibytes / 1024, done.stdout)


def median(costs):
    """Return the cost whose time is in the middle."""
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
