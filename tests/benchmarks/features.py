"""Time each feature on a benchmark folder: features.py FOLDER [commands] [api] [window].

Each line is one feature. The window needs a display, such as xvfb-run gives.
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
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

import numpy as np
from measuring import run

EXPORTS = ["all-rows", "one-a-cluster", "duplicates", "golden", "id-table", "pairs"]
PASSPHRASE = "correct horse battery"
REQUESTS = 300


class Bench:
    def __init__(self, folder, scratch):
        self.records, self.scratch = folder / "records.csv", scratch
        self.about = json.loads((folder / "about.json").read_text("utf-8"))
        self.tags = [f"--map={column}={tag}" for column, tag in self.about["tags"].items()]
        self.input = [f"--country={self.about['country']}", *self.tags]
        people = self.about["entity"] == "person"
        self.kinds = ["Contact", "Individual", "Household", "Location"] if people else ["Business"]
        self.preset = self.preset_option(self.kinds[0])

    def preset_option(self, kind):
        return f"--preset={self.about['country']}_{kind}_Default"

    def time(self, feature, *arguments):
        print(f"{feature:<34}{run('samewise', *arguments, cwd=self.scratch)}", flush=True)

    def store(self, name):
        if not (path := self.scratch / f"{name}.samewise").exists():
            options = [self.preset, f"--store={path}", *["--encrypt"] * (name == "encrypted")]
            self.time(f"build a store, {name}", "match", self.records, *self.input, *options)
        return path

    def rows(self):
        with open(self.records, newline="", encoding="utf-8") as file:
            yield from csv.reader(file)

    def changed_copy(self):
        """One row in a hundred takes the second column of the row before."""
        with open(path := self.scratch / "next.csv", "w", newline="", encoding="utf-8") as file:
            writer, before = csv.writer(file), []
            for number, row in enumerate(self.rows()):
                writer.writerow([row[0], before[1], *row[2:]] if number % 100 == 99 else row)
                before = row
        return path


def commands(bench):
    match = ["match", bench.records, *bench.input]
    bench.time("--help", "--help")
    bench.time("standardise", "standardise", bench.records, *bench.input, "--output=out.csv")
    for kind in bench.kinds:
        bench.time(f"match, {kind}", *match, bench.preset_option(kind), "--output=out.csv")
    bench.time("match, automated", *match, f"--auto={bench.about['entity']}", "--output=out.csv")
    for kind, text in scenarios(bench.about).items():
        (bench.scratch / "own.scenarios").write_text(json.dumps(text), "utf-8")
        bench.time(f"match, {kind}", *match, "--scenarios=own.scenarios", "--output=out.csv")
    for suffix in ("parquet", "xlsx"):
        bench.time(f"match, to {suffix}", *match, bench.preset, f"--output=out.{suffix}")
    with open(bench.scratch / "out.jsonl", "w", encoding="utf-8") as file:
        header = next(rows := bench.rows())
        file.writelines(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    for suffix in ("parquet", "xlsx", "jsonl"):
        bench.time(
            f"match, from {suffix}",
            "match",
            f"out.{suffix}",
            *bench.input,
            bench.preset,
            "--output=out.csv",
        )
    bench.time(
        "match, to SQLite", *match, bench.preset, "--database=sqlite:///out.db", "--table=records"
    )
    other = bench.preset_option(bench.kinds[-1]).removeprefix("--preset=")
    bench.time(
        "check, with impact",
        "check",
        bench.preset,
        f"--against={other}",
        *bench.input,
        "--data",
        bench.records,
    )
    changed = bench.changed_copy()
    for name in ("plain", "encrypted"):
        store = bench.store(name)
        bench.time(f"open and show a cluster, {name}", "search", store, "--cluster=1")
        bench.time(f"refresh 1%, {name}", "refresh", store, changed, "--apply")
    bench.time(
        "screen every row",
        "screen",
        store := bench.store("plain"),
        changed,
        *bench.tags,
        "--output=out.csv",
    )
    for kind in EXPORTS:
        bench.time(f"export {kind}", "export", store, f"--kind={kind}", "--output=out.csv")
    bench.time("report", "export", store, "--report=report.pdf")


def scenarios(about):
    entities = {"name": "At home", "match": [{"entity": about["entity"]}, {"entity": "address"}]}
    name = "Full_Name" if about["entity"] == "person" else "Company"
    measures = [
        {"field": name, "algorithm": "JaroWinkler", "weight": 3},
        {"field": "MinorStreet_Number"},
    ]
    custom = {"name": "Nearby", "key": [{"field": "Postcode"}], "match": measures}
    return {
        "entity": {"kind": "entity", "scenarios": [entities]},
        "custom": {"kind": "custom", "scenarios": [custom]},
    }


@contextmanager
def serving(folder):
    command = ["samewise", "serve", folder, "--port=0", "--no-token"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stderr if "Listening" in line)
            with closing(
                HTTPConnection("127.0.0.1", int(address.split(":")[2].split("/")[0]))
            ) as connection:
                yield connection
        finally:
            server.terminate()


def api(bench):
    header, rng = next(bench.rows()), random.Random(1)
    tagged = [place for place, column in enumerate(header) if column in bench.about["tags"]]
    total = sum(1 for _ in bench.rows())
    chosen = set(rng.sample(range(1, total), min(2 * REQUESTS, total - 1)))
    rows = [
        [row[place] for place in tagged]
        for number, row in enumerate(bench.rows())
        if number in chosen
    ]
    for name in ("plain", "encrypted"):
        bench.store(name)
        with serving(bench.scratch) as connection:

            def call(method, path, body=None, name=name, connection=connection):
                started = time.perf_counter()
                headers = {"Content-Type": "application/json"}
                connection.request(
                    method, f"/match/store/{name}{path}", body and json.dumps(body), headers
                )
                reply = connection.getresponse()
                text = reply.read()
                assert reply.status == 200, text
                return (time.perf_counter() - started) * 1000

            if name == "encrypted":
                print(f"{'unlock':<34}{call('POST', '/unlock', {'key': PASSPHRASE}):7.0f} ms")
            times = {"search": [], "add": [], "update": [], "delete": []}
            for one, other in zip(rows[::2], rows[1::2], strict=False):
                times["search"].append(call("POST", "/search", {"data": one}))
                times["add"].append(
                    call("POST", "/records", {"data": [f"new {one[0]}", *one[1:-1], ""]})
                )
                times["update"].append(call("POST", "/records", {"data": [one[0], *other[1:]]}))
                times["delete"].append(call("DELETE", f"/records/{quote(other[0])}"))
            for feature, taken in times.items():
                median, worst = np.percentile(taken, [50, 99])
                print(
                    f"{f'{feature}, {name}':<34}{median:7.1f} ms, 99th percentile {worst:6.1f} ms",
                    flush=True,
                )


def window(bench):
    from samewise.cli.libraries import tune_libraries

    tune_libraries()
    import window_features

    window_features.measure(bench, PASSPHRASE)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, api, window)}
    for name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= {"SAMEWISE_HOME": f"{scratch}/home", "SAMEWISE_PASSPHRASE": PASSPHRASE}
            print(f"\n{name}")
            parts[name](Bench(Path(sys.argv[1]).absolute(), Path(scratch)))
