"""Backups, erasing, new sources and columns, and versions, while the server answers."""

from concurrent.futures import ThreadPoolExecutor

from samewise.store.store import Store


def person(number):
    return {"data": [f"n{number}", f"Ida Nash{number}", "2 Fore Street", "", "", "", "", ""]}


def test_a_backup_under_writes_holds_all_that_was_acknowledged(api):
    with ThreadPoolExecutor(2) as pool:
        writes = [pool.submit(api.post, "/store/DEMO/records", json=person(n)) for n in range(12)]
        writes[3].result()
        backup = api.post("/store/DEMO/backups").json()
    assert {write.result().status_code for write in writes} == {200}
    assert api.get("/store/DEMO/backups").json() == [backup]
    with Store.open(backup["path"]) as copy:
        assert (copy.records.get("n3").unique_id, copy.notices) == ("n3", ())


def test_a_record_is_erased_restored_and_erased_with_the_backups(api):
    api.post("/store/DEMO/records", json=person(1))
    api.post("/store/DEMO/backups")
    (backup,) = api.post("/store/DEMO/erase", json={"recordIds": ["n1"]}).json()["backups"]
    assert api.get("/store/DEMO/records/n1").status_code == 404

    assert api.post("/store/DEMO/restore", json={"path": "DEMO.samewise"}).status_code == 404
    assert api.post("/store/DEMO/restore", json={"path": backup["path"]}).status_code == 200
    erased = api.post("/store/DEMO/erase", json={"recordIds": ["n1"], "removeBackups": True})
    assert [found["state"] for found in erased.json()["backups"]] == ["removed", "removed"]
    assert api.delete("/store/DEMO/backups").json() == []


def test_a_store_grows(api):
    columns = [{"column": "Key", "tag": "UNIQUE_ID"}, {"column": "Who", "tag": "NAME"}]
    shop = {"name": "shop", "columns": columns, "rows": [["s1", "Ida Nash"]]}
    assert api.post("/store/DEMO/sources", json=shop | {"rows": [["s1"]]}).status_code == 400
    two_ids = [*columns, {"column": "Other", "tag": "UNIQUE_ID"}]
    doubled = {"name": "shop", "columns": two_ids}
    assert api.post("/store/DEMO/sources", json=doubled).status_code == 400
    assert api.post("/store/DEMO/sources", json=shop).json() == {"summary": "1 record added"}

    api.post("/store/DEMO/columns?source=shop", json={"column": "Mail", "tag": "EMAIL"})
    assert api.get("/store/DEMO/records/s1?source=shop").json()["data"] == ["s1", "Ida Nash", ""]


def test_the_versions_are_listed_and_restored(api):
    (version,) = api.get("/store/DEMO/ruleset-versions").json()
    assert (version["name"], version["inUse"]) == ("GBR_Individual_Default", True)
    assert api.post("/store/DEMO/ruleset-versions/1/restore").status_code == 200
    assert api.post("/store/DEMO/ruleset-versions/2/restore").status_code == 404
