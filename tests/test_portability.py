import re
from pathlib import Path

import samewise


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches those wrongly. Use an atomic group."""
    files = list(Path(samewise.__file__).parent.rglob("*.py"))
    assert files
    assert [
        file.name for file in files if re.search(r"(?<!\\)\)[?*+]\+", file.read_text("utf-8"))
    ] == []
