"""One job, given to the window, the command line, a saved job, the REST API and Python."""

import json
import shutil
import time

import httpx
import pytest

import samewise
from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.cli.main import main
from samewise.gui.data.inputs import SAMPLE
from samewise.library.presets import load_preset
from samewise.library.workspace import Workspace
from samewise.server.app import Server
from samewise.server.stores import Stores
from scenario_samples import CUSTOM, ENTITY

PRESET = "GBR_Household_Default"
SCENARIOS = {"entity": ENTITY | {"name": "Mine"}, "custom": CUSTOM | {"name": "Mine"}}
KINDS = {"all-rows": "Every row, with its cluster", "golden": "Golden records"}


def approach_options(approach, folder):
    """Return the settings, with the command line's option and Python's argument for them."""
    if approach == "rules":
        return load_preset(PRESET), f"--preset={PRESET}", {"settings": PRESET}
    if approach == "automated":
        return Automated("person"), "--auto=person", {"auto": "person"}
    path = folder / "Mine.scenarios"
    path.write_text(json.dumps(SCENARIOS[approach]))
    return settings_from_json(SCENARIOS[approach]), f"--scenarios={path}", {"settings": path}


def run_over_rest(folder, job):
    with (
        Server(Stores(folder=folder), Workspace(folder), None, 0) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):
        client.put("/saved-jobs/Sent", json=job).raise_for_status()
        run = client.post("/jobs", json={"name": "Sent"}).json()
        while run["state"] in ("queued", "running"):
            time.sleep(0.02)
            run = client.get(f"/jobs/{run['id']}").json()
    assert run["state"] == "succeeded", run


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("approach", ["rules", "entity", "custom", "automated"])
def test_all_five_write_the_same_file(app, tmp_path, approach, kind):
    source = shutil.copyfile(SAMPLE, tmp_path / "customers.csv")
    settings, option, arguments = approach_options(approach, tmp_path)
    Workspace(tmp_path).make_current()

    app.drop(source)
    app.session.choose(settings)
    app.menu("Find Duplicates")
    app.go("export")
    app.click(KINDS[kind])
    app.will_pick(tmp_path / "window.csv")
    app.click("Export…")
    app.menu("Save as Job…")
    app.type("Name", "Saved")
    app.click("Save the job")
    from_window = (tmp_path / "window.csv").read_bytes()

    (tmp_path / "window.csv").unlink()
    assert main(["run", "Saved"]) == 0
    (tmp_path / "window.csv").rename(tmp_path / "saved job.csv")

    output = f"--output={tmp_path / 'command line.csv'}"
    assert main(["match", str(source), option, f"--kind={kind}", output]) == 0

    job = {
        "sources": [{"file": source.name}],
        "settings": settings.to_json(),
        "exports": [{"kind": kind, "file": "rest.csv"}],
    }
    run_over_rest(tmp_path, job)

    result = samewise.dedupe(source, **arguments)
    result.write(tmp_path / "python.csv", kind)

    for front_end in ("saved job", "command line", "rest", "python"):
        assert (tmp_path / f"{front_end}.csv").read_bytes() == from_window, front_end
    assert result.summary.duplicates > 0
    assert result.table.num_columns == (14 if approach == "rules" else 20)
