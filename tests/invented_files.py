"""Invented files in several languages, made from a short description of their columns."""

import random
from typing import NamedTuple

from samewise.core.records import Source


class Language(NamedTuple):
    """The makings of one country's rows. Commas separate the choices, and # is any digit."""

    forenames: str
    surnames: str
    streets: str
    towns: str
    firms: str
    postcode: str
    phone: str
    line: str = "{street} {number}"


LANGUAGES = {
    "en": Language(
        "Dana,Evan,Joan,Kyle,Tessa,Omar,Greta,Lyle,Ruth,Colin,Priya,Hugh,Nola,Wendy",
        "Whitlow,Pruitt,Okafor,Renfrow,Dunmore,Ashlock,Keel,Hartsock,Brandt,Smith,Thornbury,Voss",
        "Juniper St,Pinyon Rd,Harlan Ct,Marlin Way,Quail Run,Bixby Ave,Mill Lane",
        "Boise,Reno,Peoria,Tampa,Mesa,Akron,Tulsa",
        "{} Tools Inc,{} Dental LLC,{} Freight,The {} Foundation,{} & Sons,{} Marine",
        "8####",
        "208-3##-####",
        "{number} {street}",
    ),
    "de": Language(
        "Petra,Klaus,Sabine,Jens,Heike,Dirk,Ute,Uwe,Michael,Jürgen,Anke,Stefan",
        "Huber,Brandstetter,Vogt,Albers,Roth,Sander,Lindner,Kraus,Schmidt,Öztürk,Möller",
        "Hauptstraße,Am Anger,Mühlenweg,Ringstr.,Kirchplatz,Parkallee,Im Winkel",
        "Kiel,Passau,Celle,Jena,Emden,Ulm,Bad Tölz",
        "{} GmbH,{} Bau AG,Autohaus {},{} GmbH & Co. KG,Förderverein {} e.V.",
        "#####",
        "05## ######",
    ),
    "fr": Language(
        "Élodie,Pierre,Camille,Jacques,Sophie,Thierry,Margaux,Yves,Nathalie,Luc,Chloé",
        "Dubois,Marchand,Lefèvre,Garnier,Chevalier,Perrin,Le Goff,Barbier,Roche,Colas",
        "rue des Lilas,avenue Foch,chemin du Moulin,impasse Verte,boulevard Carnot",
        "Lyon,Brest,Nîmes,Dijon,Saint-Malo,Albi",
        "{} SARL,Boulangerie {},{} et Fils SAS,Transports {},Cabinet {}",
        "#####",
        "04 ## ## ## ##",
        "{number} {street}",
    ),
    "nl": Language(
        "Bram,Sanne,Pieter,Femke,Joost,Anouk,Willem,Marijke,Daan,Lotte,Jan",
        "Visser,Dekker,Brink,Verhoef,Kuipers,Hoekstra,Bakker,Postma,Veenstra,Schouten",
        "Kerkstraat,Beukenlaan,Dorpsplein,Herengracht,Molenweg,De Hoek",
        "Delft,Breda,Assen,Venlo,Hoorn,Den Haag",
        "{} B.V.,{} Staalbouw BV,Stichting {},{} & Zn V.O.F.",
        "2### AB",
        "06-########",
    ),
    "es": Language(
        "María,José,Carmen,Javier,Lucía,Íñigo,Pilar,Alberto,Rocío,Manuel,Ana Belén",
        "García,Olmedo,Barroso,Quintana,Ibáñez,Serrano,López,Cabrera,Montero,Vidal",
        "Calle Mayor,Avenida del Mar,Plaza Nueva,Paseo del Prado,C/ Real",
        "Madrid,Gijón,Lugo,Cádiz,Teruel,San Sebastián",
        "{} S.L.,Construcciones {} S.A.,Fundación {},Talleres {} SL",
        "2####",
        "6## ### ###",
    ),
    "it": Language(
        "Giulia,Marco,Francesca,Luca,Paola,Giuseppe,Chiara,Matteo,Elena,Stefano",
        "Rossi,Barbieri,Fontana,Caruso,Galli,De Luca,Marchetti,Villa,Serra,Pellegrini",
        "Via Roma,Corso Italia,Piazza Dante,Viale Europa,Via dei Mille",
        "Torino,Bari,Lecce,Parma,La Spezia,Como",
        "{} S.r.l.,{} SpA,Officine {} snc,Fondazione {}",
        "1####",
        "011 #######",
    ),
    "pt": Language(
        "João,Inês,Tiago,Beatriz,Rui,Fernanda,Paulo,Marta,Nuno,Teresa",
        "Silva,Carvalho,Teixeira,Pinto,Moreira,Fonseca,Azevedo,Barros,Coelho,Matos",
        "Rua das Flores,Avenida da Liberdade,Travessa do Forno,Largo do Paço",
        "Porto,Braga,Évora,Faro,Viseu,Vila Real",
        "{} Lda,{} & Filhos Lda.,Associação {},{} S.A.",
        "4###-###",
        "91# ### ###",
    ),
    "sv": Language(
        "Anders,Karin,Lars,Ingrid,Björn,Åsa,Erik,Maja,Nils,Linnea",
        "Lindqvist,Sjöberg,Nilsson,Åkesson,Holm,Ekström,Nyberg,Dahl,Forsberg,Wallin",
        "Storgatan,Björkvägen,Kyrkogatan,Strandvägen,Lilla Torget",
        "Lund,Umeå,Visby,Växjö,Gävle,Kalmar",
        "{} AB,{} Bygg AB,Stiftelsen {},{} HB",
        "2## ##",
        "070-### ## ##",
    ),
    "pl": Language(
        "Anna,Piotr,Katarzyna,Tomasz,Małgorzata,Paweł,Ewa,Marek,Zofia,Łukasz",
        "Nowak,Mazur,Krawczyk,Kaczmarek,Zając,Król,Wróbel,Dudek,Sikora,Baran",
        "ul. Długa,ul. Polna,Leśna,ul. Kościuszki,al. Róż",
        "Łódź,Gdańsk,Opole,Toruń,Radom,Nowy Sącz",
        "{} Sp. z o.o.,{} S.A.,Fundacja {},Zakład Usługowy {}",
        "##-###",
        "50# ### ###",
    ),
}


def invented_row(language, chance, number):
    """Return one row's value of each kind that a column may hold."""

    def pick(choices):
        return chance.choice(choices.split(","))

    def digits(pattern):
        return "".join(str(chance.randint(1, 9)) if mark == "#" else mark for mark in pattern)

    def someone():
        return f"{pick(language.forenames)} {pick(language.surnames)}"

    def sometimes(value):
        return chance.choice([value, "", ""])

    first = pick(language.forenames)
    last = pick(language.surnames)
    street = pick(language.streets)
    house = str(chance.randint(1, 180))
    firm = pick(language.firms).format(pick(language.surnames))
    line = language.line.format(street=street, number=house)
    town = pick(language.towns)
    postcode = digits(language.postcode)
    bare_phone = digits("20#") + str(chance.randint(2_000_000, 9_999_999))
    is_firm = number % 3 == 0
    return {
        "id": str(1000 + number),
        "code": digits("A#####"),
        "title": pick("Mr,Mrs,Ms,Dr"),
        "first": first,
        "first_or_blank": sometimes(first),
        "place": pick("Krippe ,Hort ")
        + pick("Zwergen,Sonnen,Wald,Igel")
        + pick("nest,land,hof,bau"),
        "day": str(chance.randint(1, 28)),
        "middle": sometimes(pick(language.forenames)),
        "initial": f"{first[0]}.",
        "particle": sometimes(pick("van,de,van der")),
        "last": last,
        "name": f"{first} {last}",
        "reversed": f"{last.upper()}, {first}",
        "family": f"{last} Family",
        "other": someone(),
        "other_first": pick(language.forenames),
        "other_last": pick(language.surnames),
        "rarely": sometimes(someone()),
        "staff": pick("Rita Vale,Hugh Corbin"),
        "pet": pick("Bella,Rex,Milo,Tigger,Poppy,Socks,Max"),
        "firm": firm,
        "few_firms": pick("Orrell Freight Inc,Kessling Foods LLC,Tamarack Labs LLC"),
        "either": firm if is_firm else f"{first} {last}",
        "firm_or_blank": firm if is_firm else "",
        "name_or_blank": "" if is_firm else f"{first} {last}",
        "street": street,
        "house": house,
        "flat": sometimes(f"Apt {chance.randint(1, 40)}"),
        "line": line,
        "other_line": language.line.format(street=pick(language.streets), number=digits("##")),
        "whole": f"{line}, {town} {postcode}",
        "town": town,
        "state": pick("ID,NV,IL,FL,AZ"),
        "postcode": postcode,
        "country": pick("Germany,France,United States"),
        "phone": digits(language.phone),
        "mobile": digits(language.phone),
        "email": f"{first}.{last}@mail.example".lower().replace(" ", ""),
        "site": f"www.{digits('firm###')}.example",
        "birth": digits("19#1-0#-1#").replace("191", "196"),
        "recent": digits("202#-0#-1#"),
        "year": digits("196#"),
        "small": digits("#"),
        "sex": pick("M,F"),
        "ssn": digits("5##-##-####"),
        "vat": digits("DE#########"),
        "digits": digits("########"),
        "amount": digits("###.##"),
        "fraction": digits("0.#########"),
        "null": "NA",
        "bare_phone": bare_phone if number % 10 else "7.13953E+13",
        "long_id": str(chance.randint(10**9, 10**10 - 1)),
        "flag": pick("Yes,No"),
        "word": pick("Gold,Silver,Bronze"),
        "job": pick("Head of Sales,Director,Nurse,Engineer"),
        "blank": "",
    }


def invented_source(language, headers, kinds, rows=60):
    """Return an untagged source whose columns have these headers and these kinds of value."""
    chance = random.Random(7)
    records = [invented_row(LANGUAGES[language], chance, number) for number in range(rows)]
    return Source.of_rows("list", headers, [[row[kind] for kind in kinds] for row in records])
