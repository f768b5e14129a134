"""The chain of matches that joins two records of one cluster."""

from __future__ import annotations

from collections import defaultdict, deque
from typing import NamedTuple

from samewise.core.arrays import distinct
from samewise.matching.clustering.links import MANUAL, Links


class ChainLink(NamedTuple):
    """One link between two rows. It is `manual` if a reviewer made it."""

    left: int
    right: int
    level: int
    manual: bool


def strictest_chain(links: Links, start: int, end: int) -> tuple[ChainLink, ...]:
    """Return the shortest of the chains whose weakest link is strictest, or () if there is none."""
    links_from = _links_by_row(links)
    for level in distinct(links.level).tolist():
        chain = _shortest_chain(links_from, start, end, level)
        if chain:
            return chain
    return ()


def _links_by_row(links: Links) -> dict[int, list[ChainLink]]:
    """Return the links that leave each row, with those that reviewers made first."""
    links = links.both_ways()
    columns = (links.left, links.right, links.level, links.key == MANUAL)
    all_links = map(ChainLink._make, zip(*(column.tolist() for column in columns), strict=True))

    links_from = defaultdict(list)
    for link in sorted(all_links, key=lambda link: not link.manual):
        links_from[link.left].append(link)
    return links_from


def _shortest_chain(
    links_from: dict[int, list[ChainLink]], start: int, end: int, loosest_level: int
) -> tuple[ChainLink, ...]:
    """Search breadth first, along links of this level or stricter. Return () if that fails."""
    reached_by: dict[int, ChainLink] = {}
    queue = deque([start])
    while queue and end not in reached_by:
        for link in links_from[queue.popleft()]:
            is_new = link.right != start and link.right not in reached_by
            if is_new and link.level <= loosest_level:
                reached_by[link.right] = link
                queue.append(link.right)

    backwards = []
    row = end
    while row in reached_by:
        backwards.append(reached_by[row])
        row = reached_by[row].left
    return tuple(reversed(backwards))
