"""Each request of the vendor's tutorial, with the fields of its reply."""

import pytest

SEARCH, RECORDS = "/store/DEMO/search", "/store/DEMO/records"
ADAM = ["123456", "Mr Adam H Fisher", "", "4 Queens Parade", "", "CHELTENHAM", "", "GL50 3BB"]
PARTIAL = {
    "NAME": "A Fisher",
    "ADDRESS": "Queens Parade",
    "LOCALITY": "CHELTENHAM",
    "POSTCODE": "GL50",
}
PARTIAL_ARRAY = ["", "A Fisher", "", "Queens Parade", "", "CHELTENHAM", "", "GL50"]
SURNAME_RULES = """/*\r\n* Our own levels\r\n*/\r\ndefine Exact as L0\r\ndefine Close as L1
Match.Exact={Surname.Exact & Postcode.Exact}
Match.Close={Surname.Close & Postcode.Close}
Surname.Exact={[ExactMatch]}
Surname.Close={Levenshtein[77%]}
Postcode.Exact={StandardSpelling.[ExactMatch]}
Postcode.Close={StandardSpelling.Levenshtein[1] | StandardSpelling.PostcodeCompare[Part1Match]}"""


def fields(**values):
    return {"fields": {"": [{tag: value} for tag, value in values.items()]}}


def levels(reply):
    return [
        (c["clusterId"], r["data"][0], r["searchMatchLevel"])
        for c in reply.json()
        for r in c["clusterRecords"]
    ]


def cluster(cluster_id, status, members):
    records = [
        {"matchInternalId": internal, "uniqueId": unique} for internal, unique in members.items()
    ]
    return {"clusterId": cluster_id, "matchStatus": status, "clusterRecords": records}


def test_record(api):
    assert api.get(f"{RECORDS}/123456").json() == {
        "matchInternalId": 1,
        "clusterId": 1,
        "matchStatus": 2,
        "data": ADAM,
    }


def test_cluster(api):
    assert api.get("/store/DEMO/clusters/1").json() == [
        {
            "matchInternalId": number,
            "clusterId": 1,
            "matchStatus": 2,
            "uniqueId": f"{123455 + number}",
        }
        for number in (1, 2, 3)
    ]


def test_a_name_alone_finds_nothing(api):
    assert api.post(SEARCH, json=fields(NAME="Adam Fisher")).json() == []


def test_name_and_postcode(api):
    found = {"data": ADAM, "matchInternalId": 1, "searchMatchLevel": 3}
    reply = api.post(SEARCH, json=fields(NAME="Adam Fisher", POSTCODE="GL50 3BB"))
    assert reply.json() == [{"clusterId": 1, "matchStatus": 2, "clusterRecords": [found]}]
    assert "Samewise-Incomplete" not in reply.headers


@pytest.mark.parametrize(
    "body", [fields(**PARTIAL), {"data": PARTIAL_ARRAY}], ids=["fields", "array"]
)
def test_partial_address(api, body):
    assert levels(api.post(SEARCH, json=body)) == [
        (1, "123456", 2),
        (1, "123457", 2),
        (1, "123458", 3),
    ]


def test_another_schema(api):
    body = fields(
        TITLE="Mrs",
        FORENAMES="Catherine",
        SURNAME="Parker",
        ADDRESS="Flat 4, 12 Greyson Lane, Nottingham, NG1 1AS",
    )
    assert levels(api.post(SEARCH, json=body)) == [(4, "123459", 0)]


def test_unknown_groups_are_named(api):
    reply = api.post(
        SEARCH,
        json={"fields": {"NAMEGROUP": [{"SURNAME": "Parker"}], "ADDRESSGROUP": [{"ADDRESS": "x"}]}},
    )
    (cause,) = reply.json()
    assert reply.status_code == 400 and "NAMEGROUP" in cause and "ADDRESSGROUP" in cause


@pytest.mark.parametrize(
    "body",
    [
        fields(SURNAME="Brian", POSTCODE="HP2 1SW"),
        {"data": ["", "Mrs Brian", *[""] * 5, "HP2 1SW"]},
    ],
)
def test_own_rules(api, body):
    assert levels(api.post(SEARCH, json=body | {"rules": SURNAME_RULES})) == [
        (12, "123554", 0),
        (13, "123555", 1),
    ]


def test_add_a_new_person(api):
    data = [
        "123556",
        "Mr John Smith",
        "Flat 14",
        "Pembroke House",
        "1 High Street",
        "BRIGHTON",
        "",
        "BN3 1EJ",
    ]
    reply = api.post(RECORDS, json={"data": data})
    assert reply.json() == {
        "beforeState": {"record": None, "clusters": []},
        "afterState": {
            "record": {"data": data, "matchInternalId": 14},
            "clusters": [cluster(14, 4, {14: "123556"})],
        },
    }
    assert reply.headers["Samewise-Outcome"] == "new"


def test_add_a_duplicate(api):
    data = ["123557", "Mr Michael N Wayne", "", "", "63 Adamson Road", "PRESTWICK", "", "KA9 2EU"]
    assert api.post(RECORDS, json={"data": data}).json() == {
        "beforeState": {"record": None, "clusters": [cluster(8, 4, {8: "123488"})]},
        "afterState": {
            "record": {"data": data, "matchInternalId": 14},
            "clusters": [cluster(8, 1, {8: "123488", 14: "123557"})],
        },
    }


def test_an_update_splits_a_cluster(api):
    old = [
        "123540",
        "Mr Ian Walters",
        "Sweet N Sour Chinese Takeaway",
        "",
        "",
        "BRADFORD",
        "",
        "BD2 4SP",
    ]
    new = ["123540", "Miss Jenny Walters", old[2], "Unit 1", "1127 Bolton Road", *old[5:]]
    assert api.post(RECORDS, json={"data": new}).json() == {
        "beforeState": {
            "record": {"data": old, "matchInternalId": 9},
            "clusters": [cluster(9, 0, {9: "123540", 10: "123541"})],
        },
        "afterState": {
            "record": {"data": new, "matchInternalId": 9},
            "clusters": [cluster(9, 4, {9: "123540"}), cluster(10, 4, {10: "123541"})],
        },
    }


def test_delete_a_duplicate(api):
    data = ["123467", "Mr James Underhill", "", "12 Colbourne Road", "", "BRIGHTON", "", "BN3 1RD"]
    assert api.delete(f"{RECORDS}/123467").json() == {
        "beforeState": {
            "record": {"data": data, "matchInternalId": 7},
            "clusters": [cluster(6, 0, {6: "123466", 7: "123467"})],
        },
        "afterState": {"record": None, "clusters": [cluster(6, 4, {6: "123466"})]},
    }


def test_delete_a_clusters_last_record(api):
    reply = api.delete(f"{RECORDS}/123460").json()
    assert reply["beforeState"]["clusters"] == [cluster(5, 4, {5: "123460"})]
    assert reply["afterState"] == {"record": None, "clusters": []}
    assert (
        api.get(f"{RECORDS}/123460").status_code
        == api.get("/store/DEMO/clusters/5").status_code
        == 404
    )


def test_store_information(api, build):
    build("OTHER")
    (demo,) = api.get("/store?name=DEMO").json()
    assert list(demo) == ["name", "state", "mappings", "blockingKeys", "rules", "recordCount"]
    assert (demo["name"], demo["state"], demo["recordCount"]) == ("DEMO", "READY", None)
    assert demo["mappings"][1] == {"column": "Name", "tag": "NAME", "group": ""}
    assert "Match.Exact" in demo["rules"] and demo["blockingKeys"][0]["elementSpecifications"]
    api.delete(f"{RECORDS}/123460")
    assert api.get("/store?name=DEMO&returnCount=true").json()[0]["recordCount"] == 12
    assert [one["recordCount"] for one in api.get("/store?returnCount=true").json()] == [12, 13]


def test_unlock_and_lock(build, serve, monkeypatch):
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", "correct horse battery")
    build("DEMO", "--encrypt")
    api = serve()
    assert api.get(f"{RECORDS}/123456").status_code == 423
    assert api.get("/store").json()[0]["state"] == "LOCKED"
    assert api.post("/store/DEMO/unlock", json={"key": "wrong"}).status_code == 401
    assert api.post("/store/DEMO/unlock", json={"key": "correct horse battery"}).status_code == 200
    assert api.get(f"{RECORDS}/123456").json()["data"] == ADAM
    api.post("/store/DEMO/lock")
    assert api.post(SEARCH, json=fields(**PARTIAL)).status_code == 423
