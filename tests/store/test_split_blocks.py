"""A store whose preset splits a block that grows past its limit."""

from samewise.core.tags import Tag
from store.samples import built, clusters, hits, source

COLUMNS = {"Id": Tag.UNIQUE_ID, "Name": Tag.NAME, "Address": Tag.ADDRESS, "Email": Tag.EMAIL}
HOME = "12 High Street, Leeds, LS1 4AB"
LIMIT = 200


def row(number):
    return [f"r{number}", "Robert Yarwood", HOME, f"rob{number}@post.example"]


def test_a_cluster_outlasts_its_block_crossing_the_limit_both_ways(path):
    people = source([row(number) for number in range(LIMIT)], COLUMNS)
    with built(path, people, settings="GBR_Contact_Default") as store:
        pairs_at_limit = [key.pairs for key in store.rulesets.blocking_statistics()]

        change = store.records.put(dict(zip(COLUMNS, row(LIMIT), strict=True)), "people")
        assert {(crossing.size_before, crossing.size_after) for crossing in change.crossings} == {
            (LIMIT, LIMIT + 1)
        }
        assert all(crossing.split and not crossing.skipped for crossing in change.crossings)
        assert list(clusters(store)) == [1]
        assert (
            0 < sum(key.pairs for key in store.rulesets.blocking_statistics()) < sum(pairs_at_limit)
        )

        answer = store.search.by_fields({"": [(Tag.NAME, "Bob Yarwood"), (Tag.ADDRESS, HOME)]})
        assert len(hits(answer)) == LIMIT + 1
        assert not answer.incomplete

        assert store.records.delete("r7", "people").crossings
        assert list(clusters(store)) == [1]
        assert [key.pairs for key in store.rulesets.blocking_statistics()] == pairs_at_limit


def test_a_record_decided_different_leaves_the_others_together(path):
    people = source([row(number) for number in range(LIMIT + 50)], COLUMNS)
    with built(path, people, settings="GBR_Contact_Default") as store:
        store.clusters.split([{5}], replacing=True)
        assert sorted(len(members.split()) for members in clusters(store).values()) == [
            1,
            LIMIT + 49,
        ]
