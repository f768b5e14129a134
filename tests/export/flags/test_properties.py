"""Random households in random layouts, exported and held against what each record stated."""

import random
from dataclasses import dataclass

import pytest

from exporting import exporter, sheets, source
from samewise.export.spec import ExportKind, Pick, Rule
from samewise.library.presets import load_preset

CHANNELS = {"post", "email", "phone"}
# For each header, what each value states. "consent" is a yes to marketing.
COLUMNS = {
    "Do not mail": {"N": set(), "Y": {"post"}},
    "Send mail": {"Ja": {"consent"}, "Nein": {"post"}},
    "HasOptedOutOfEmail": {"false": set(), "true": {"email"}},
    "Email consent": {"Yes": {"consent"}, "No": {"email"}},
    "DoNotPhone": {"Allow": set(), "Do Not Allow": {"phone"}},
    "No contact": {"0": set(), "-1": CHANNELS, "1": CHANNELS},
    "Unsubscribed on": {"0000-00-00": set(), "2024-05-05": CHANNELS},
    "Deceased": {"No": set(), "Yes": {"deceased"}},
    "Alive": {"Oui": set(), "Non": {"deceased"}},
    "Date of death": {"1900-01-01": set(), "2023-02-03": {"deceased"}},
    "Gone away": {"N": set(), "Y": {"gone away"}},
    "Status": {
        "Active": set(),
        "Do not call": {"phone"},
        "Unsubscribed": CHANNELS,
        "Deceased": {"deceased"},
        "Gone away": {"gone away"},
    },
}
FORENAMES = ["Mr Colin", "Mrs Hilda", "Mr Edwin", "Ms Dora"]
SURNAMES = [
    "Thornbury",
    "Marchetti",
    "Quarrie",
    "Lockwood",
    "Whitmore",
    "Yardley",
    "Okafor",
    "Reilly",
]
RULES = [Pick.KEPT_ROW, Pick.MOST_COMPLETE, Pick.MOST_FREQUENT, Pick.FIRST, Pick.ALL_VALUES]


@dataclass(eq=False)
class Record:
    name: str
    address: str
    cells: dict


def stated(cells):
    facts = set()
    for header, meanings in COLUMNS.items():
        for part in filter(None, cells.get(header, "").split("; ")):
            facts |= meanings[part]
    return facts


def random_sources(chance):
    layouts = [
        chance.sample(list(COLUMNS), chance.randint(1, 5)) for _ in range(chance.randint(1, 3))
    ]
    lines = [[] for _ in layouts]
    records = {}
    for number, surname in enumerate(SURNAMES, 1):
        homes = [
            f"{number} Mill Lane | LS{number} 4AB",
            f"{number + 20} Park Road | YO{number} 7HH",
        ]
        for forename in chance.sample(FORENAMES, chance.randint(1, 3)):
            for _ in range(chance.randint(1, 3)):
                place = chance.randrange(len(layouts))
                cells = {}
                for header in layouts[place]:
                    values = list(COLUMNS[header])
                    cells[header] = chance.choice(
                        ["", "", values[0], values[0], chance.choice(values[1:])]
                    )
                name = f"{forename} {surname}"
                home = chance.choice([homes[0], *homes])
                email = f"{forename.split()[1]}.{surname}@mail.example"
                record_id = f"R{len(records)}"
                records[record_id] = Record(name, home.split(" |")[0], cells)
                lines[place].append(" | ".join([record_id, name, home, email, *cells.values()]))

    sources = []
    for place, layout in enumerate(layouts):
        header = " | ".join(["id=UNIQUE_ID | n=NAME | a=ADDRESS | p=POSTCODE | e=EMAIL", *layout])
        sources.append(source(f"crm{place}", header, *lines[place]))
    return sources, records


def check_row(row, members):
    own = [record for record in members if record.name == row["n"]]
    at_this_address = [record for record in own if record.address == row["a"]]
    facts = stated(row)

    for record in members:
        assert stated(record.cells) & CHANNELS <= facts
        for header in record.cells:
            assert stated({header: record.cells[header]}) & CHANNELS <= stated(
                {header: row[header]}
            )
    if not any(stated(record.cells) & CHANNELS for record in members):
        assert not facts & CHANNELS

    assert ("deceased" in facts) == any("deceased" in stated(record.cells) for record in own)
    assert ("gone away" in facts) == any(
        "gone away" in stated(record.cells) for record in at_this_address
    )
    for header in COLUMNS:
        if "consent" in stated({header: row.get(header, "")}):
            assert any(record.cells.get(header) == row[header] for record in own)


@pytest.mark.parametrize("seed", range(24))
def test_no_opt_out_is_lost_and_no_death_or_consent_is_invented(seed):
    chance = random.Random(seed)
    sources, records = random_sources(chance)
    preset = ["Household", "Contact", "Location"][seed % 3]
    settings = load_preset(f"GBR_{preset}_Default")
    of = exporter(*sources, settings=settings)
    headers = [
        header for header in COLUMNS if any(header in part.table.column_names for part in sources)
    ]
    keep = chance.choice([Rule(Pick.STABLE), Rule(Pick.FIRST), Rule(Pick.SOURCE, sources[-1].name)])
    rules = {
        header: Rule(chance.choice(RULES)) for header in ["a", *headers] if chance.random() < 0.5
    }
    if rules.get("a") == Rule(Pick.ALL_VALUES):
        del rules["a"]

    members = {}
    for row in sheets(of, ExportKind.ID_TABLE, keep=keep)["IDs"]:
        members.setdefault(row["surviving_id"], []).append(records[row["old_id"]])
    assert len(members) < len(records)

    kept = sheets(of, ExportKind.ONE_A_CLUSTER, keep=keep)["Kept"]
    golden = sheets(of, ExportKind.GOLDEN, keep=keep, rules=rules)["Golden records"]
    for row in kept + golden:
        check_row(row, members[row["id"]])

    listed = source("do not contact", "e=EMAIL", "nobody.here@mail.example")
    screened = sheets(exporter(*sources, listed, settings=settings), ExportKind.SCREENED)["Kept"]
    assert len(screened) == len(records)
    for row in screened:
        check_row(row, [records[row["id"]]])
