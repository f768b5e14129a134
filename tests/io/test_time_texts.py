"""Timestamps, durations and periods as text."""

from datetime import UTC, datetime, timedelta

import pandas as pd
import pyarrow as pa
import pytest

from samewise.io.cells import array_text, cell_text
from samewise.io.typed_sources import source_of_table
from samewise.io.typed_values import with_types


@pytest.mark.parametrize(
    ("year", "zone", "text"),
    [
        (2026, "UTC", "2026-06-02 00:00:00+00:00"),
        (2026, "America/St_Johns", "2026-06-01 21:30:00-02:30"),
        (2026, "+05:45", "2026-06-02 05:45:00+05:45"),
        (1840, "Europe/London", "1840-06-01 23:58:45"),
    ],
)
def test_a_time_with_a_zone_keeps_its_instant(year, zone, text):
    instants = pa.array([datetime(year, 6, 2, tzinfo=UTC), None], pa.timestamp("us", zone))
    source = source_of_table(pa.table({"at": instants}))
    assert source.table["at"].to_pylist() == [text, ""]

    typed_texts = source.table.cast(pa.schema([source.types["at"].text_field("at")]))
    assert with_types(typed_texts)["at"].combine_chunks() == instants


@pytest.mark.parametrize(
    ("duration", "text"),
    [
        (timedelta(days=3), "3 days"),
        (timedelta(), "00:00:00"),
        (timedelta(hours=28, milliseconds=500), "1 day 04:00:00.5"),
        (timedelta(minutes=-90), "-01:30:00"),
    ],
)
def test_a_duration_is_written_in_days_and_hours(duration, text):
    assert cell_text(duration) == text
    for unit in ("ms", "us", "ns"):
        assert array_text(pa.array([duration, None], pa.duration(unit))).to_pylist() == [text, ""]


@pytest.mark.parametrize(
    "frequency", ["Y", "Y-MAR", "Q", "Q-MAR", "M", "W", "W-MON", "W-SAT", "D", "h", "s"]
)
def test_a_period_is_written_as_pandas_prints_it(frequency):
    periods = pd.PeriodIndex(["2026-05-06 07:08:09", "1960-01-01", None], freq=frequency)
    expected = [str(periods[0]), str(periods[1]), ""]
    column = pa.array(periods.array)
    assert source_of_table(pa.table({"p": column})).table["p"].to_pylist() == expected

    # This is how Arrow reads such a column from a file if pandas is not loaded.
    metadata = {
        "ARROW:extension:name": "pandas.period",
        "ARROW:extension:metadata": column.type.__arrow_ext_serialize__(),
    }
    plain = pa.table([column.storage], pa.schema([pa.field("p", pa.int64(), metadata=metadata)]))
    assert source_of_table(plain).table["p"].to_pylist() == expected
