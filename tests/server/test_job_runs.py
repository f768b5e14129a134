import time


def finished(api, job):
    assert api.put("/saved-jobs/Monthly", json=job).status_code == 200
    run = api.post("/jobs", json={"name": "Monthly"}).json()
    while run["state"] in ("queued", "running"):
        time.sleep(0.02)
        run = api.get(f"/jobs/{run['id']}").json()
    return run


def test_a_job_keeps_a_correction_that_was_posted_and_tells_of_it_without_values(
    api, tutorial, tmp_path
):
    text = tutorial.read_text()
    data = api.get("/store/DEMO/records/123456").json()["data"]
    api.post(
        "/store/DEMO/records",
        json={"data": [data[0], "Mr Adam Fischer", *data[2:5], "Prestbury", *data[6:]]},
    )
    (tmp_path / "next.csv").write_text(text.replace(data[5], "Gloucester"))
    job = {"sources": [{"file": "next.csv"}], "store": "DEMO.samewise"}

    run = finished(api, job)
    assert (run["state"], run["conflicts"]) == ("succeeded", 1)
    assert "Changes by hand that are kept: 1 corrected value." in run[
        "notes"
    ] and "Prestbury" not in str(run)
    refreshed = api.get("/store/DEMO/records/123456").json()["data"]
    assert (refreshed[1], refreshed[5]) == ("Mr Adam Fischer", "Gloucester")

    (tmp_path / "next.csv").write_text("\n".join(text.splitlines()[:2]))
    assert "allow_mass_deletion" in finished(api, job | {"delete_missing": True})["error"]
    assert api.put("/saved-jobs/Out", json=job | {"changes": "../changes.csv"}).status_code == 400
