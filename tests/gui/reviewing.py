"""A small file with one of each doubtful kind, for the tests of explaining and reviewing."""

from collections import defaultdict

PEOPLE = """\
ID,Name,Address,Town,Postcode
p1,Martin Okell,7 Bryn Road,Bangor,LL57 2AB
p2,Miriam Okell,7 Bryn Road,Bangor,LL57 2AB
p3,M Okell,7 Bryn Road,Bangor,LL57 2AB
p4,Rhea Voss,3 Quay Lane,Hull,HU1 1AA
p5,Rhea Voss,Quay Lane,Hull,
p6,Ada Fenwick,50 Fore Street,Truro,TR1 2LL
p7,Ada Fenlock,50 Fore Street,Truro,TR1 2LL
p8,Tom Ash,1 Mill Lane,Bath,BA1 1AA
p9,Tom Ash,Mill Lane,Bath,
"""


def opened(app, folder, text=PEOPLE):
    (path := folder / "people.csv").write_text(text, encoding="utf-8")
    app.drop(path)
    app.session.choose("Individual")
    app.menu("Find Duplicates")
    return app


def stored(app, folder):
    opened(app, folder).go("review")
    app.click("Start reviewing")
    app.click("Save")
    app.go("clusters")


def decisions(app):
    return [str(one) for one in app.session.store.decisions.all()]


def clusters(app):
    matched, members = app.session.matched, defaultdict(list)
    for cluster, unique_id in zip(
        matched.clusters.ids, matched.records.unique_ids().to_pylist(), strict=True
    ):
        members[cluster].append(unique_id)
    return sorted(members.values())
