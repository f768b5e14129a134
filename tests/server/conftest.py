from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from samewise.cli.main import main
from samewise.library.workspace import Workspace
from samewise.server.app import Server
from samewise.server.stores import Stores

TAGS = (
    "RecordId=UNIQUE_ID Name=NAME Address1=ADDRESS Address2=ADDRESS Address3=ADDRESS Town=LOCALITY"
)
TAGS += " County=PROVINCE Postcode=POSTCODE"


@pytest.fixture
def tutorial():
    return Path(__file__).with_name("tutorial.csv")


@pytest.fixture
def build(tmp_path, tutorial):
    def built(name, *more):
        tags = [f"--map={tag}" for tag in TAGS.split()]
        store = f"--store={tmp_path / name}.samewise"
        assert (
            main(
                [
                    "match",
                    str(tutorial),
                    *map(str, more),
                    "--preset=GBR_Individual_Default",
                    *tags,
                    store,
                ]
            )
            == 0
        )

    return built


@pytest.fixture
def serve(tmp_path):
    """Starts a real server on the test's folder, and gives a client of it."""
    with ExitStack() as stack:

        def served(token="secret", **options):
            server = stack.enter_context(
                Server(Stores(folder=tmp_path), Workspace(tmp_path), token, 0, **options)
            )
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return stack.enter_context(
                httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=60)
            )

        yield served


@pytest.fixture
def api(build, serve):
    build("DEMO")
    return serve()
