"""Files of invented people, with their true clusters."""

import random

import numpy as np

from samewise.approaches.automated.people.scoring import Scorer
from samewise.matching.comparing.evaluation import Pairs
from samewise.standardise.names.forenames import forename_genders

TAGS = "NAME ADDRESS DATE PHONE"


def word(rng):
    return "".join(rng.choice("BDFGKLMNPRSTV") + rng.choice("AEIOU") for _ in range(4)).title()


def slip(rng, text, chance):
    place = rng.randrange(1, len(text))
    return text[:place] + "x" + text[place + 1 :] if rng.random() < chance else text


def sometimes(rng, text, chance):
    return text if rng.random() < chance else ""


def street_address(rng):
    postcode = (
        f"LS{rng.randint(1, 29)} {rng.randint(1, 9)}{rng.choice('ABDEF')}{rng.choice('GHJLN')}"
    )
    return f"{rng.randint(1, 200)} {word(rng)} Road, Leeds, {postcode}"


def people(homes=700, *, duplicates=0.4, relatives=0.4, renamed=0.0, seed=1):
    """Return rows for TAGS, and each row's person.

    `renamed` is how often a duplicate has a wholly wrong forename.
    """
    rng = random.Random(seed)
    forenames = rng.sample(sorted(forename_genders()), 200)
    # A second resident has an invented forename, which cannot be a form of the first one's.
    invented_forenames = [word(rng) for _ in range(100)]
    surnames = [word(rng) for _ in range(300)]
    rows = []
    truth = []
    for _ in range(homes):
        surname = rng.choice(surnames)
        address = street_address(rng)
        residents = [rng.choice(forenames)]
        if rng.random() < relatives:
            residents.append(rng.choice(invented_forenames))
        for forename in residents:
            born = f"{rng.randint(1940, 2005)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
            phone = f"077{rng.randrange(10**8):08}"
            person = len(rows)
            for again in range(1 + (rng.random() < duplicates)):
                given = (
                    rng.choice(forenames)
                    if again and rng.random() < renamed
                    else slip(rng, forename, 0.05)
                )
                name = f"{given} {slip(rng, surname, 0.1)}"
                rows.append([name, address, sometimes(rng, born, 0.9), sometimes(rng, phone, 0.5)])
                truth.append(person)
    return rows, truth


def weights_against_strangers(data, settings, left, right):
    """Return each field's match weight for one pair, in bits."""
    pair = Pairs(data.comparer, np.array([left]), np.array([right]))
    weights = {}
    for weigher in Scorer(settings.model.people, data.elements.supplied).weighers:
        odds_against = weigher.odds_against(weigher.observe(pair, np.arange(1)))
        weights[weigher.field.label] = -np.log2(odds_against[-1, 0])
    return weights


def f1(found, truth):
    together, true = (np.triu(np.equal.outer(each, each), 1) for each in (found, truth))
    return 2 * (together & true).sum() / (together.sum() + true.sum())
