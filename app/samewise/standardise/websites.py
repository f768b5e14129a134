"""Web addresses, less all that differs between two ways of writing one."""

from __future__ import annotations

import re
from functools import cache
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.standardise.folding import fold, fold_text
from samewise.standardise.texts import each_distinct, rewrite, to_bools

_LONGEST_CELL = 500
# The scheme may be mistyped, as in HTTP//. The M. of a site for phones counts as WWW.
_PREFIX = r"(?:HTTPS?[:;/]+ ?)*(?:(?:WWW\d?|M)\.)?"
_BARE_HOST = r"^[A-Z0-9-]+(?:\.[A-Z0-9-]+)*\.[A-Z]{2,}$"
_ADDRESS = re.compile(
    rf"(?<![\w@.-]){_PREFIX}(?P<host>[\w-]+(?:\.[\w-]+)*\.[^\W\d_][\w-]+)(?![\w.-]*@)\.?(?::\d+)?"
    r"(?P<path>/[^\s?#;|<>]*)?(?:\?(?P<query>[^\s#;|<>]*))?"
)
_HOME_PAGE = re.compile(r"/(?:(?:INDEX|DEFAULT|HOME)\.[A-Z]{3,4}|HOME)$")
_TAB_OF_A_PAGE = re.compile(r"/(?:ABOUT|POSTS|PHOTOS|VIDEOS|REVIEWS|TIMELINE|INFO)$")
# The labels that may stand between a host's name and its country, as in .CO.UK.
_SECOND_LEVELS = frozenset({"CO", "COM", "ORG", "NET", "NE", "OR"})


def clean_websites(texts: pa.StringArray) -> pa.StringArray:
    """Return the first address in each cell without its scheme, WWW and tracking, or else ""."""
    folded = fold(texts)
    trimmed = pc.ascii_rtrim(pc.replace_substring_regex(folded, f"^{_PREFIX}", ""), "/")
    is_finished = to_bools(pc.match_substring_regex(trimmed, f"{_BARE_HOST}|^$"))
    is_finished &= ~to_bools(pc.match_substring_regex(trimmed, _shared_host_pattern()))
    return rewrite(trimmed, ~is_finished, each_distinct(_first_address))


def hosts(websites: pa.StringArray) -> pa.StringArray:
    """Return the host of each cleaned address, with the owner's page if many share the host."""
    has_more = to_bools(pc.match_substring_regex(websites, "[/?]"))
    return rewrite(websites, has_more, each_distinct(_host))


def _first_address(cell: str) -> str:
    address = _ADDRESS.search(cell[:_LONGEST_CELL])
    if not address:
        return ""
    host = address["host"]
    path = fold_text(unquote(address["path"] or "")).rstrip("/.,)")
    path = _HOME_PAGE.sub("", path)
    query = _without_tracking(address["query"] or "")

    shared_name = _shared_name(host)
    if shared_name:
        if not path and not query:
            # FACEBOOK.COM alone is nobody's site, but ACME.TUMBLR.COM is.
            return "" if host.startswith(f"{shared_name}.") else host
        # EN-GB.FACEBOOK.COM has the same pages as FACEBOOK.COM.
        host = re.sub(rf"^(?:[A-Z]{{2}}(?:-[A-Z]{{2}})?|WEB)\.(?={shared_name}\.)", "", host)
    return f"{host}{path}?{query}" if query else f"{host}{path}"


def _without_tracking(query: str) -> str:
    tracking = word_lists.words("websites", "tracking")
    kept = []
    for parameter in query.split("&"):
        name = parameter.partition("=")[0]
        if name and name not in tracking and not name.startswith("UTM_"):
            kept.append(parameter)
    return "&".join(sorted(kept))


def _host(website: str) -> str:
    host = re.split("[/?]", website)[0]
    if not _shared_name(host):
        return host
    return _TAB_OF_A_PAGE.sub("", website)


def _shared_name(host: str) -> str:
    """Return the name of a host that many owners share, such as FACEBOOK, or else ""."""
    labels = host.split(".")[:-1]
    if len(labels) > 1 and labels[-1] in _SECOND_LEVELS:
        labels.pop()
    if labels and labels[-1] in word_lists.words("websites", "shared_hosts"):
        return labels[-1]
    return ""


@cache
def _shared_host_pattern() -> str:
    return rf"^(?:{'|'.join(word_lists.words('websites', 'shared_hosts'))})\."
