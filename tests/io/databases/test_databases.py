import gc

import keyring
import pyarrow as pa
import pytest
from keyring.backends import fail

from samewise.core.errors import CancelledError, NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.io.databases.passwords import remember_password, split_password
from samewise.io.databases.tables import list_tables, read_query, read_table, write_tables

pytestmark = [
    pytest.mark.usefixtures("own_keyring"),
    pytest.mark.filterwarnings(
        "ignore:Exception ignored in. <(socket.socket|_io.BufferedRWPair)"
        ":pytest.PytestUnraisableExceptionWarning"
    ),
]

ODD = 'a"; DROP TABLE x; %s :y ?'
TEXTS = ["007", "", 'O\'Neil, "Zoë"\r\n\\.\n\\N']
TABLE = pa.table({ODD: TEXTS, "cluster_id": [1, None, 2**62], "score": [1.5, 2.0, None]})
READ = {ODD: TEXTS, "cluster_id": ["1", "", str(2**62)], "score": ["1.5", "2", ""]}


def write_table(url, name, table, **options):
    write_tables(url, {name: table}, **options)


@pytest.fixture(autouse=True)
def collect_sockets():
    """Collect the socket that pg8000 leaves after a failure, so that no later test reports it."""
    yield
    gc.collect()


@pytest.fixture(params=["sqlite", "duckdb", "postgresql"])
def url(request, tmp_path):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres_url")
    return f"{request.param}:///{tmp_path}/my data [1].db"


def test_a_table_comes_back_as_it_went_in(url):
    write_table(url, ODD, TABLE)
    assert ODD in list_tables(url)
    assert read_table(url, ODD).table.to_pydict() == READ
    assert len(read_table(url, ODD, rows=2)) == 2
    with pytest.raises(NotFoundError, match="Its tables are"):
        read_table(url, "other")


def test_queries(url):
    write_table(url, "asked", TABLE)
    source = read_query(
        url, "SELECT cluster_id AS a, '5%:x' AS a, NULL AS b FROM asked WHERE cluster_id = 1;"
    )
    assert [list(row.values()) for row in source.table.to_pylist()] == [["1", "5%:x", ""]]
    assert read_query(url, "SELECT score FROM asked WHERE 1 = 0").table.to_pydict() == {"score": []}
    for query in ("DELETE FROM asked", "SELEC 1"):
        with pytest.raises(SamewiseError, match="was left as it was"):
            read_query(url, query)
    assert len(read_table(url, "asked")) == 3


def test_a_table_is_replaced_only_when_asked_and_only_whole(url):
    def cancel_half_way(_, share):
        if share:
            raise CancelledError

    write_table(url, "kept", TABLE)
    with pytest.raises(SamewiseError, match="already has a table"):
        write_table(url, "kept", TABLE[:1])
    with pytest.raises(CancelledError):
        write_table(
            url,
            "kept",
            pa.concat_tables([TABLE[:1]] * 2),
            replace=True,
            progress=Progress(cancel_half_way),
        )
    assert read_table(url, "kept").table.to_pydict() == READ
    write_table(url, "kept", TABLE[:0], replace=True)
    assert len(read_table(url, "kept")) == 0


def test_several_tables_are_written_together_or_not_at_all(url):
    def cancel_in_the_second(_, share):
        if share:
            raise CancelledError

    write_tables(url, {"first": TABLE, "second": TABLE})
    tables = {"first": TABLE[:1], "second": pa.concat_tables([TABLE[:1]] * 2)}
    with pytest.raises(CancelledError):
        write_tables(url, tables, replace=True, progress=Progress(cancel_in_the_second))
    with pytest.raises(SamewiseError, match='already has a table "second"'):
        write_tables(url, {"third": TABLE, "second": TABLE})
    assert [len(read_table(url, name)) for name in tables] == [3, 3]
    assert "third" not in list_tables(url)


def test_a_second_table_that_postgres_refuses_takes_the_first_with_it(postgres_url):
    with pytest.raises(SamewiseError, match="was left as it was"):
        write_tables(postgres_url, {"sound": TABLE, "unsound": pa.table({"text": ["a\0b"]})})
    assert "sound" not in list_tables(postgres_url)


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_failed_write_leaves_no_new_file(tmp_path, kind):
    (progress := Progress()).cancel()
    with pytest.raises(CancelledError):
        write_table(f"{kind}:///{tmp_path}/new.db", "t", TABLE, progress=progress)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_missing_and_damaged_files(tmp_path, kind):
    path = tmp_path / "a.db"
    with pytest.raises(NotFoundError):
        list_tables(f"{kind}:///{path}")
    assert not path.exists()
    path.write_text("not a database" * 999)
    with pytest.raises(SamewiseError, match="database"):
        list_tables(f"{kind}:///{path}")


def test_duckdb_may_fetch_no_extension(tmp_path):
    write_table(url := f"duckdb:///{tmp_path}/a.db", "t", TABLE)
    query = (
        "SELECT value FROM duckdb_settings() "
        "WHERE name ~ 'auto.*_known_extensions|enable_external_access'"
    )
    assert read_query(url, query).table["value"].to_pylist() == ["false"] * 3


def test_postgres_types_and_schemas(postgres_url):
    query = "SELECT 1.50::numeric, date '1980-02-01', true, 12345678901234567890123"
    (row,) = read_query(postgres_url, query).table.to_pylist()
    assert list(row.values()) == ["1.50", "1980-02-01", "true", "12345678901234567890123"]
    write_table(postgres_url, "public.placed", TABLE)
    assert len(read_table(postgres_url, "placed")) == 3


def test_a_dropped_connection(postgres_url):
    def drop_it(_, share):
        if share:
            others = "FROM pg_stat_activity WHERE state = 'idle in transaction'"
            read_query(postgres_url, f"SELECT pg_terminate_backend(pid, 2000) {others}")

    write_table(postgres_url, "dropped", TABLE)
    with pytest.raises(SamewiseError, match="connection to the database was lost"):
        write_table(
            postgres_url,
            "dropped",
            pa.concat_tables([TABLE] * 2),
            replace=True,
            progress=Progress(drop_it),
        )
    assert read_table(postgres_url, "dropped").table.to_pydict() == READ
    with pytest.raises(SamewiseError, match="connection to the database was lost"):
        read_query(postgres_url, "SELECT pg_terminate_backend(pg_backend_pid())")


def test_the_password_lives_in_the_keyring(postgres_url):
    bare, password = split_password(postgres_url)
    assert password == "s3cret@word"
    assert "s3cret" not in bare
    for refused in (bare, postgres_url.replace("s3cret", "wr0ng")):
        with pytest.raises(SamewiseError, match="refused the user name or password"):
            list_tables(refused)
    assert remember_password(postgres_url) == bare
    assert len(read_query(bare, "SELECT 1")) == 1


def test_tls_that_is_asked_for_is_not_waived(postgres_url):
    assert len(read_query(f"{postgres_url}?sslmode=disable", "SELECT 1")) == 1
    with pytest.raises(SamewiseError, match="SSL"):
        list_tables(f"{postgres_url}?sslmode=require")


def test_no_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    assert remember_password("sqlite:///a.db") == "sqlite:///a.db"
    with pytest.raises(SamewiseError, match="keyring is missing"):
        remember_password("postgresql://ann:s3cret@db.example/crm")


def test_passwords_in_other_places():
    assert split_password("postgresql://ann@db.example/crm?password=x") == (
        "postgresql://ann@db.example/crm",
        "x",
    )
    for url in (
        "s3cret",
        "mssql+pyodbc:///?odbc_connect=UID%3Da%3BPWD%3Ds3cret",
        "postgresql://a:b@s3cret@db.example",
    ):
        with pytest.raises(SamewiseError) as caught:
            split_password(url)
        assert "s3cret" not in str(caught.value)


def test_an_unknown_kind_of_database():
    with pytest.raises(SamewiseError, match='No driver for "nosuch"'):
        list_tables("nosuch:///a")
