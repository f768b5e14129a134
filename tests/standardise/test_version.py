from hashlib import sha256

from samewise.core.shipped import RESOURCES
from samewise.standardise.pipeline import STANDARDISER_VERSION

WORD_LISTS_BY_VERSION = {1: "87b40a641ff8e3a5", 2: "9a6091fa7c461d06", 3: "fea8842937a489d3"}
LISTS_AT_THE_TOP = ("placeholders", "mailboxes", "sexes", "websites")


def test_changed_word_lists_come_with_a_new_version():
    """Stores hold keys made with these lists, and are keyed again only when the version rises."""
    files = sorted(
        [
            *RESOURCES.glob("names/*"),
            *RESOURCES.glob("addresses/**/*.txt"),
            *RESOURCES.glob("guessing/header*.toml"),
            *(RESOURCES / f"{name}.toml" for name in LISTS_AT_THE_TOP),
        ],
        key=str,
    )
    words = " ".join(word for file in files for word in file.read_text("utf-8").split())
    assert sha256(words.encode()).hexdigest()[:16] == WORD_LISTS_BY_VERSION[STANDARDISER_VERSION]
