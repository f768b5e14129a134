"""Deleting a record through the REST API loses no opt-out."""

from exporting import MAILING, saved
from samewise.cli.main import main


def test_a_deleted_records_opt_out_is_carried_and_named_in_a_header(tmp_path, serve):
    (file,) = saved(tmp_path, list=MAILING + "6,Mr Tom Reilly,3 Park Road,Bath,BA1 2QP,Y\n")
    store = str(tmp_path / "s.samewise")
    assert main(["match", str(file), "--preset", "GBR_Individual_Default", "--store", store]) == 0

    reply = serve().delete("/store/s/records/6")
    assert reply.headers["Samewise-Flag"] == "4=carried"
