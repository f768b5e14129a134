import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.errors import SamewiseError
from samewise.core.tags import Tag
from samewise.server.guard import MOST_BODY_BYTES

RECORD = "/store/DEMO/records/123456"


def person(unique_id, name, number=5):
    return [unique_id, name, "", f"{number} Mill Lane", "", "BATH", "", "BA1 1AA"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.elsewhere.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:7701", "Origin": "http://localhost:7701"}, 200),
    ],
)
def test_guard(api, headers, status):
    assert api.get(RECORD, headers=headers).status_code == status


def test_swagger_is_served_offline_under_a_base_path(serve):
    api = serve(base_path="/experian-match-api/")
    assert api.base_url.path == "/experian-match-api/match/"
    page = api.get("/docs/index.html", headers={"Authorization": ""}).text
    files = re.findall(r'(?:src|href)="([^"]+)"', page) + re.findall(r"url: '([^']+)'", page)
    assert len(files) >= 3 and all(file.startswith(api.base_url.path) for file in files)
    assert {
        api.get(api.base_url.join(file), headers={"Authorization": ""}).status_code
        for file in files
    } == {200}


def test_the_token_can_be_turned_off(serve):
    assert serve(token=None).get("/store").json() == []


def test_a_port_in_use_is_named(serve, tmp_path):
    from samewise.server.app import Server

    with pytest.raises(SamewiseError, match=r"Port \d+ cannot be used"):
        Server(None, None, None, serve().base_url.port)


@pytest.mark.parametrize("streamed", [False, True])
def test_a_body_past_the_limit_is_refused(api, streamed):
    body = b" " * (MOST_BODY_BYTES + 1)
    assert (
        api.post("/store/DEMO/search", content=iter([body]) if streamed else body).status_code
        == 413
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "JSON"),
        ("{}", "either"),
        ('{"fields": {"": [{"NAEM": "x"}]}}', "NAME"),
        ('{"data": ["too few"]}', "8"),
        ('{"data": ["\\ud800"]}', "unicode"),
        ('{"fields": {}, "rules": "Match.L0={Surnme[ExactMatch]}"}', "Surname"),
        ('{"fields": {}, "rules": "@include \\"../secret.rules\\""}', "secret.rules"),
        pytest.param("[" * 100_000, "body", id="deep"),
    ],
)
def test_a_bad_search_gets_its_cause(api, body, cause):
    reply = api.post(
        "/store/DEMO/search", content=body, headers={"Content-Type": "application/json"}
    )
    assert reply.status_code == 400 and cause in reply.json()[0]


def test_no_request_meets_a_fault(api):
    text = st.text(max_size=12) | st.sampled_from(
        [*Tag, "DEMO", "123456", "..", "Match.L0={", "\0"]
    )
    anything = st.recursive(
        st.none() | st.integers() | text,
        lambda x: st.lists(x) | st.dictionaries(text, x),
        max_leaves=6,
    )
    fields = st.dictionaries(
        st.just("") | text, st.lists(st.dictionaries(st.sampled_from(Tag), text), max_size=4)
    )
    known = {"data": st.lists(text, min_size=8, max_size=8), "fields": fields}
    known |= dict.fromkeys(["rules", "ruleset", "key", "name"], text)
    known |= dict.fromkeys(["scenarios", "blockingKeys", "sources", "store", "settings"], anything)
    bodies = anything | st.lists(st.sampled_from(list(known)), min_size=1, max_size=2).flatmap(
        lambda names: st.fixed_dictionaries({name: known[name] for name in names})
    )
    calls = [
        (path, method)
        for path, own in api.get("/docs/openapi.json").json()["paths"].items()
        for method in own
    ]

    @settings(max_examples=400)
    @given(st.sampled_from(calls), text, bodies)
    def ask(call, word, body):
        path = call[0].removeprefix("/match").replace("/store/{name}", "/store/DEMO")
        reply = api.request(
            call[1], re.sub(r"\{\w+\}", lambda _: quote(word, safe=""), path), json=body
        )
        assert reply.status_code < 500
        assert reply.is_success or isinstance(reply.json()[0], str)

    ask()


def test_ids_may_hold_any_character(api):
    unique_id = "a/b ?#%é"
    api.post("/store/DEMO/records", json={"data": person(unique_id, "Ada Quixley")})
    assert (
        api.get(f"/store/DEMO/records/{quote(unique_id, safe='')}").json()["data"][0] == unique_id
    )


def test_several_sources_need_and_give_a_source(build, serve, tutorial, tmp_path):
    build("DEMO", shutil.copy(tutorial, tmp_path / "web.csv"))
    api = serve()
    assert api.get(RECORD).status_code == 400
    assert api.get(RECORD, params={"source": "web"}).json()["source"] == "web"
    assert [one["source"] for one in api.get("/store/DEMO/clusters/4").json()] == [
        "tutorial",
        "web",
    ]


def test_blocking_statistics(api):
    first = api.get("/store/DEMO/blocking-statistics").json()[0]
    assert (first["blockSizeThreshold"], first["numThresholdExceptions"]) == (200, 0)
    assert first["statisticsExcludingExceptions"] == first["statisticsIncludingExceptions"]
    assert first["statisticsIncludingExceptions"]["blocks"] == 9


def test_eight_clients_lose_no_update(api):
    def client(number):
        for turn in range(6):
            data = person(f"{number}-{turn % 3}", "Ada Quixley", turn + 1)
            assert api.post("/store/DEMO/records", json={"data": data}).status_code == 200
            found = api.post("/store/DEMO/search", json={"data": data}).json()
            assert data in [
                record["data"] for cluster in found for record in cluster["clusterRecords"]
            ]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(client, range(8)))
    for turn in range(3):
        record = api.get(f"/store/DEMO/records/0-{turn}").json()
        members = api.get(f"/store/DEMO/clusters/{record['clusterId']}").json()
        assert sorted(one["uniqueId"] for one in members) == [
            f"{number}-{turn}" for number in range(8)
        ]


def test_a_job_is_set_up_run_and_called_back(serve, tutorial, tmp_path):
    api, heard = serve(), []
    shutil.copy(tutorial, tmp_path / "in.csv")
    preset = api.get("/presets/GBR_Household_Default").json()
    assert (
        api.put("/settings/Homes", json=preset).json()
        == preset | {"name": "Homes"}
        == api.get("/settings/Homes").json()
    )
    job = {
        "sources": [{"file": "in.csv"}],
        "settings": "Homes",
        "store": "homes.samewise",
        "exports": [{"file": "out.csv"}],
    }
    assert api.put("/saved-jobs/Monthly", json=job).json() == api.get("/saved-jobs/Monthly").json()

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Listener) as listener:
        listener.timeout = 60
        for _ in range(2):
            callback = f"http://127.0.0.1:{listener.server_port}/done"
            run = api.post("/jobs", json={"name": "Monthly", "callbackUri": callback}).json()
            listener.handle_request()
            assert heard[-1] == api.get(f"/jobs/{run['id']}").json()
            assert (heard[-1]["state"], heard[-1]["records"], heard[-1]["outputs"]) == (
                "succeeded",
                13,
                ["out.csv"],
            )
            assert api.get("/store/homes/records/123542").json()["clusterId"] == 9
    assert len(api.get("/jobs").json()) == 2 and "Standardising" in heard[0]["stageSeconds"]
    assert len((tmp_path / "out.csv").read_text("utf-8").splitlines()) == 14


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("PUT", "/saved-jobs/Out", {"sources": [{"file": "../elsewhere.csv"}]}, 400),
        (
            "PUT",
            "/settings/GBR_Contact_Default",
            {"rules": "Match.L0={Surname[ExactMatch]}", "blockingKeys": []},
            400,
        ),
        ("POST", "/jobs", {"name": "Missing"}, 404),
        ("POST", "/jobs", {"name": "Missing", "callbackUri": "file:///tmp/x"}, 400),
        ("GET", "/jobs/nothing", None, 404),
        ("GET", "/presets/Homes", None, 404),
        ("GET", "/store/nothing/records/1", None, 404),
    ],
)
def test_refusals(serve, method, path, body, status):
    assert serve().request(method, path, json=body).status_code == status
