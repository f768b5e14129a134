from store.outdated import REGROUPED, outdated


def test_the_api_tells_what_an_upgrade_changed(tmp_path, serve, build):
    outdated(tmp_path / "people.samewise")
    build("DEMO")
    api = serve()

    notices = {store["name"]: store.get("notices", []) for store in api.get("/store").json()}
    assert notices["DEMO"] == []
    assert "1 merger and 1 split" in notices["people"][0]
    assert api.get("/store/DEMO/upgrade").status_code == 404

    reply = api.get("/store/people/upgrade").json()
    assert (reply["mergedClusters"], reply["splitClusters"]) == (1, 1)
    fields = ("recordId", "oldClusterId", "newClusterId")
    assert [tuple(map(record.get, fields)) for record in reply["records"]] == REGROUPED
