"""Time each feature on a benchmark folder: features.py FOLDER [commands] [api] [window].

It prints a line for each feature. The window needs a display, such as xvfb-run gives.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
from measuring import run

EXPORTS = ["all-rows", "one-a-cluster", "duplicates", "golden", "id-table", "pairs"]
STORES = ["plain", "encrypted"]
PASSPHRASE = "correct horse battery"
REQUESTS = 300


class Benchmark:
    """A benchmark folder's records, with a scratch folder in which commands are run."""

    def __init__(self, folder, scratch):
        self.records = folder / "records.csv"
        self.scratch = scratch
        self.about = json.loads((folder / "about.json").read_text("utf-8"))
        self.tags = [f"--map={column}={tag}" for column, tag in self.about["tags"].items()]
        self.input = [f"--country={self.about['country']}", *self.tags]
        if self.about["entity"] == "person":
            self.kinds = ["Contact", "Individual", "Household", "Location"]
        else:
            self.kinds = ["Business"]
        self.preset = f"--preset={self.preset_name(self.kinds[0])}"

    def preset_name(self, kind):
        return f"{self.about['country']}_{kind}_Default"

    def time(self, feature, *arguments):
        print(f"{feature:<34}{run('samewise', *arguments, cwd=self.scratch)}", flush=True)

    def time_match(self, feature, *options, file=None):
        self.time(feature, "match", file or self.records, *self.input, *options)

    def store(self, name):
        """Return the plain or the encrypted store, which is built the first time."""
        path = self.scratch / f"{name}.samewise"
        if not path.exists():
            options = [self.preset, f"--store={path}"]
            if name == "encrypted":
                options.append("--encrypt")
            self.time_match(f"build a store, {name}", *options)
        return path

    def rows(self):
        with open(self.records, newline="", encoding="utf-8") as file:
            yield from csv.reader(file)

    def changed_copy(self):
        """Return a copy in which one row in a hundred takes the name of the row before."""
        path = self.scratch / "next.csv"
        with open(path, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            previous = []
            for number, row in enumerate(self.rows()):
                if number % 100 == 99:
                    writer.writerow([row[0], previous[1], *row[2:]])
                else:
                    writer.writerow(row)
                previous = row
        return path


def commands(benchmark):
    benchmark.time("--help", "--help")
    standardise = ["standardise", benchmark.records, *benchmark.input]
    benchmark.time("standardise", *standardise, "--output=out.csv")
    time_approaches(benchmark)
    time_formats(benchmark)

    against = f"--against={benchmark.preset_name(benchmark.kinds[-1])}"
    check = ["check", benchmark.preset, against, *benchmark.input]
    benchmark.time("check, with impact", *check, "--data", benchmark.records)
    time_store_commands(benchmark)


def time_approaches(benchmark):
    settings = {kind: f"--preset={benchmark.preset_name(kind)}" for kind in benchmark.kinds}
    settings["automated"] = f"--auto={benchmark.about['entity']}"
    for kind, scenario in scenarios(benchmark.about["entity"]).items():
        text = json.dumps({"kind": kind, "scenarios": [scenario]})
        (benchmark.scratch / f"{kind}.scenarios").write_text(text, "utf-8")
        settings[kind] = f"--scenarios={kind}.scenarios"
    for name, option in settings.items():
        benchmark.time_match(f"match, {name}", option, "--output=out.csv")


def scenarios(entity):
    """Return one scenario of each kind."""
    name = "Full_Name" if entity == "person" else "Company"
    measures = [
        {"field": name, "algorithm": "JaroWinkler", "weight": 3},
        {"field": "MinorStreet_Number"},
    ]
    return {
        "entity": {"name": "At home", "match": [{"entity": entity}, {"entity": "address"}]},
        "custom": {"name": "Nearby", "key": [{"field": "Postcode"}], "match": measures},
    }


def time_formats(benchmark):
    preset = benchmark.preset
    for suffix in ("parquet", "xlsx"):
        benchmark.time_match(f"match, to {suffix}", preset, f"--output=out.{suffix}")

    rows = benchmark.rows()
    header = next(rows)
    with open(benchmark.scratch / "out.jsonl", "w", encoding="utf-8") as file:
        for row in rows:
            file.write(json.dumps(dict(zip(header, row, strict=True))) + "\n")

    for suffix in ("parquet", "xlsx", "jsonl"):
        feature = f"match, from {suffix}"
        benchmark.time_match(feature, preset, "--output=out.csv", file=f"out.{suffix}")
    benchmark.time_match("match, to SQLite", preset, "--database=sqlite:///out.db", "--table=rows")


def time_store_commands(benchmark):
    changed = benchmark.changed_copy()
    for name in STORES:
        store = benchmark.store(name)
        benchmark.time(f"open and show a cluster, {name}", "search", store, "--cluster=1")
        benchmark.time(f"refresh 1%, {name}", "refresh", store, changed, "--apply")

    store = benchmark.store("plain")
    screen = ["screen", store, changed, *benchmark.tags]
    benchmark.time("screen every row", *screen, "--output=out.csv")
    for kind in EXPORTS:
        benchmark.time(f"export {kind}", "export", store, f"--kind={kind}", "--output=out.csv")
    benchmark.time("report", "export", store, "--report=report.pdf")


def api(benchmark):
    rows = sample_rows(benchmark)
    for name in STORES:
        benchmark.store(name)
        with serving(benchmark.scratch) as connection:
            call = partial(time_request, connection, name)
            if name == "encrypted":
                print(f"{'unlock':<34}{call('POST', '/unlock', {'key': PASSPHRASE}):7.0f} ms")
            for feature, times in time_changes(call, rows).items():
                median, worst = np.percentile(times, [50, 99])
                label = f"{feature}, {name}"
                print(f"{label:<34}{median:7.1f} ms, 99th percentile {worst:6.1f} ms", flush=True)


def sample_rows(benchmark):
    """Return the tagged cells of two random rows for each request."""
    header = next(benchmark.rows())
    tagged = [place for place, column in enumerate(header) if column in benchmark.about["tags"]]
    total = sum(1 for _ in benchmark.rows())
    chosen = set(random.Random(1).sample(range(1, total), min(2 * REQUESTS, total - 1)))
    rows = [row for number, row in enumerate(benchmark.rows()) if number in chosen]
    return [[row[place] for place in tagged] for row in rows]


def time_changes(call, rows):
    """Return the milliseconds that each search, addition, update and deletion took."""
    times = {"search": [], "add": [], "update": [], "delete": []}
    for row, other in zip(rows[::2], rows[1::2], strict=False):
        near_copy = [f"new {row[0]}", *row[1:-1], ""]
        times["search"].append(call("POST", "/search", {"data": row}))
        times["add"].append(call("POST", "/records", {"data": near_copy}))
        times["update"].append(call("POST", "/records", {"data": [row[0], *other[1:]]}))
        times["delete"].append(call("DELETE", f"/records/{quote(other[0])}"))
    return times


@contextmanager
def serving(folder):
    """Serve the folder's stores, and yield a connection to the server."""
    command = ["samewise", "serve", folder, "--port=0", "--no-token"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announcement = next(line for line in server.stderr if "Listening" in line)
            address = announcement.removeprefix("Listening at ")
            with closing(HTTPConnection("127.0.0.1", urlsplit(address).port)) as connection:
                yield connection
        finally:
            server.terminate()


def time_request(connection, store_name, method, path, body=None):
    """Send a request about a store, and return how many milliseconds it took."""
    started = time.perf_counter()
    text = json.dumps(body) if body else None
    headers = {"Content-Type": "application/json"}
    connection.request(method, f"/match/store/{store_name}{path}", text, headers)
    reply = connection.getresponse()
    answer = reply.read()
    assert reply.status == 200, answer
    return (time.perf_counter() - started) * 1000


def window(benchmark):
    from samewise.cli.libraries import hide_pandas, tune_libraries

    # The program does this before it imports anything else.
    tune_libraries()
    hide_pandas()
    import window_features

    window_features.measure(benchmark, PASSPHRASE)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, api, window)}
    for part_name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as scratch_folder:
            os.environ["SAMEWISE_HOME"] = f"{scratch_folder}/home"
            os.environ["SAMEWISE_PASSPHRASE"] = PASSPHRASE
            print(f"\n{part_name}")
            parts[part_name](Benchmark(Path(sys.argv[1]).absolute(), Path(scratch_folder)))
