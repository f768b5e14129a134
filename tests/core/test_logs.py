import logging

import pytest

from samewise.core.errors import SamewiseError
from samewise.core.logs import COMPONENTS, configure_logging, log_file
from samewise.core.progress import Progress


@pytest.fixture(autouse=True)
def logging_as_it_was():
    yield
    for name in (
        "samewise",
        "samewise.core.progress",
        *(f"samewise.{component}" for component in COMPONENTS),
    ):
        logger = logging.getLogger(name)
        for handler in logger.handlers:
            handler.close()
        logger.handlers, logger.filters = [], []
        logger.setLevel(logging.NOTSET)


def test_each_component_has_its_level_and_its_stage_times(own_home, monkeypatch):
    (own_home / "log-levels.txt").write_text("error\nsources = debug\nmatching = error\n")
    monkeypatch.setenv("SAMEWISE_LOG", "matching=DEBUG")
    configure_logging()
    configure_logging()
    for stage in ("Reading", "Standardising", "Blocking"):
        with Progress().stage(stage):
            pass
    lines = [line.split()[3:5] for line in log_file().read_text().splitlines()]
    assert lines == [["samewise.sources:", "Reading"], ["samewise.matching:", "Blocking"]]


def test_the_message_of_an_error_is_left_out():
    configure_logging()
    try:
        int("Zebedee")
    except ValueError:
        logging.getLogger("samewise.server.app").exception("A request failed")
    assert "ValueError" in log_file().read_text() and "Zebedee" not in log_file().read_text()


def test_a_wrong_level_is_named(monkeypatch):
    monkeypatch.setenv("SAMEWISE_LOG", "matcher=debug")
    with pytest.raises(SamewiseError, match="matcher=debug"):
        configure_logging()
