"""Personal names, in one column and in several."""

import pytest

from samewise.core import word_lists
from samewise.standardise.names.classifying import listed_words
from samewise.standardise.names.forenames import forename_genders
from standardising import standardised, value_of

PARTS = ["TITLE", "FORENAMES", "SURNAME", "SURNAME_SUFFIX", "HONORIFICS", "JOINT_NAME", "NAME_NOTE"]


def parts(tags, row):
    """Return the `PARTS` of one name, with bars between them."""
    found = standardised(tags, [row])[0]
    return "|".join(found.get(part, "") for part in PARTS).rstrip("|")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mrs edith larch", "MRS|EDITH|LARCH"),
        ("ASHGROVE, WILLIAM J", "|WILLIAM J|ASHGROVE"),
        ("Smith, Dr. John A.", "DR|JOHN A|SMITH"),
        ("Lopez Garcia, Maria Elena", "|MARIA ELENA|LOPEZ GARCIA"),
        ("Smith J", "|J|SMITH"),
        ("Ms Charity Kendrick", "MS|CHARITY|KENDRICK"),
        ("Fernando League", "|FERNANDO|LEAGUE"),
        ("Otley Town Council", "||OTLEY TOWN COUNCIL"),
        ("SMITH/JOHN MR", "MR|JOHN|SMITH"),
        ("Seán Ó Briain", "|SEAN|O BRIAIN"),
        ("Kilmihil Ladies GAA Club", "||KILMIHIL LADIES GAA CLUB"),
        ("John/Mary Smith", "|JOHN|SMITH|||MARY SMITH"),
        ("Tolliver Jr., Amos", "|AMOS|TOLLIVER|JR"),
        ("Tolliver, Jr., Amos", "|AMOS|TOLLIVER|JR"),
        ("Tolliver, Amos J, Jr, MD", "|AMOS J|TOLLIVER|JR|MD"),
        ("Amos Tolliver Junior", "|AMOS|TOLLIVER|JUNIOR"),
        ("Junior Tolliver", "|JUNIOR|TOLLIVER"),
        ("Tom Senior", "|TOM|SENIOR"),
        ("John Smith V", "|JOHN|SMITH|V"),
        ("Smith, John V", "|JOHN V|SMITH"),
        ("Tobias Ma", "|TOBIAS|MA"),
        ("Ma, Tobias", "|TOBIAS|MA"),
        ("Tobias J Ma", "|TOBIAS J|MA"),
        ("Tobias Meng", "|TOBIAS|MENG"),
        ("Tobias Nee", "|TOBIAS|NEE"),
        ("Tobias Renwick MA", "|TOBIAS|RENWICK||MA"),
        ("Tobias Renwick MS", "|TOBIAS|RENWICK||MS"),
        ("Tobias Renwick B.Sc. (Hons) Ph.D.", "|TOBIAS|RENWICK||BSC HONS PHD"),
        ("John Smith, Sales Director", "|JOHN|SMITH||SALES DIRECTOR"),
        ("Alice Coke, Countess of Leicester", "|ALICE|COKE||||COUNTESS OF LEICESTER"),
        ("Maj.-Gen. Minchin", "MAJ GEN||MINCHIN"),
        ("J.R.R.Tolkien", "|J R R|TOLKIEN"),
        ("M.D. Smith", "|M D|SMITH"),
        ("Maria de la Cruz", "|MARIA|DE LA CRUZ"),
        ("Maria Garcia Lopez", "|MARIA|GARCIA LOPEZ"),
        ("Mr Van Dyke", "MR||VAN DYKE"),
        ("Al Smith", "|AL|SMITH"),
        ("John O Brien", "|JOHN|O BRIEN"),
        ("John O. Smith", "|JOHN O|SMITH"),
        ("Dr. Mary-Jane O'Brien-Smith", "DR|MARY-JANE|O'BRIEN-SMITH"),
        ('Robert "Bob" Smith', "|ROBERT|SMITH||||BOB"),
        ("Jane Smith (nee Jones)", "|JANE|SMITH||||JONES"),
        ("Jane Smith c/o John Doe", "|JANE|SMITH"),
        ("Bob Orr dec'd", "|BOB|ORR"),
        ("Mr J Orr - Deceased", "MR|J|ORR"),
        ("Tobias Renwick RIP", "|TOBIAS|RENWICK||RIP"),
        ("The Late Mrs Ann Voss", "MRS|ANN|VOSS"),
        ("Estate of Bob Bell", "|BOB|BELL"),
        ("The Executors of the late Mr Ken Day", "MR|KEN|DAY"),
        ("Anna Late", "|ANNA|LATE"),
        ("Anna Rip", "|ANNA|RIP"),
        ("Unknown Smith", "||SMITH"),
        ("Mrs Yarwood", "MRS||YARWOOD"),
        ("Yarwood", "||YARWOOD"),
        ("Colin", "|COLIN"),
        ("John Lord", "|JOHN|LORD"),
        ("Lord, John", "|JOHN|LORD"),
        ("王小明", "|小明|王"),
        ("Mr & Mrs Colin & Beth Yarwood", "MR|COLIN|YARWOOD|||MRS BETH YARWOOD"),
        ("Mr and Mrs Yarwood", "MR||YARWOOD|||MRS YARWOOD"),
        ("Mr C & Mrs B Yarwood", "MR|C|YARWOOD|||MRS B YARWOOD"),
        ("Colin Yarwood & Beth Smith", "|COLIN|YARWOOD|||BETH SMITH"),
        ("John & Mary", "|JOHN||||MARY"),
        ("Owen Platt (father)", "|OWEN|PLATT||||FATHER"),
        ("Owen Platt (duplicate)", "|OWEN|PLATT"),
        ("Baby Girl B Platt", "|BABY GIRL|PLATT||||2"),
        ("Ravi Kumar s/o Mohan", "|RAVI|KUMAR||||S/O MOHAN"),
        ("Odile Fabre épouse Roux", "|ODILE|ROUX||||FABRE"),
        ("Nguyen Thi Lan", "|THI LAN|NGUYEN"),
        ("Nguyen Van Son", "|VAN SON|NGUYEN"),
        ("Kim Young", "|KIM|YOUNG"),
        ("Lee Harvey Okell", "|LEE HARVEY|OKELL"),
        ("Lee Van Cleef", "|LEE|VAN CLEEF"),
        ("DUPONT Jean Pierre", "|JEAN PIERRE|DUPONT"),
        ("AJ Okell", "|A J|OKELL"),
        ("Berg, Jan van der", "|JAN|VAN DER BERG"),
        ("Anouk Smit-de Wit", "|ANOUK|SMIT-DE WIT"),
        ("Ahmad bin Abdul Rahman", "|AHMAD|BIN ABDUL RAHMAN"),
        ("Bin Wang", "|BIN|WANG"),
        ("Sri Wahyuni", "|SRI|WAHYUNI"),
        ("Don James Okell", "|DON JAMES|OKELL"),
        ("Amartya Kumar Sen", "|AMARTYA KUMAR|SEN"),
        ("Carlos Alberto Neto", "|CARLOS ALBERTO|NETO"),
        ("João Silva Filho", "|JOAO|SILVA|FILHO"),
        ("Frau Dr. med. Ute Lindner", "FRAU DR MED|UTE|LINDNER"),
        ("Сидоров Иван Петрович", "|ИВАН ПЕТРОВИЧ|СИДОРОВ"),
    ],
)
def test_one_field(name, expected):
    assert parts("NAME", [name]) == expected


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ("Mr|John|A.|Smith Jr", "Mr John A Smith Jr"),
        ("|Dr John||van Dyke", "Dr John van Dyke"),
        ("Mr & Mrs|Colin & Beth||Yarwood", "Mr & Mrs Colin & Beth Yarwood"),
        ("|||John Smith", "John Smith"),
        ("|John Smith||", "John Smith"),
        ("Mrs|N/A||Yarwood", "Mrs Yarwood"),
        ("Mrs|Lynn||Council", "Mrs Lynn Council"),
        ("|Shane||Lord", "Shane Lord"),
        ("|Mr Shane||Owner", "Owner, Mr Shane"),
        ("Mr|Mr Tobias||Ma", "Mr Tobias Ma"),
    ],
)
def test_columns_equal_one_field(columns, name):
    assert parts("TITLE FORENAMES FORENAMES SURNAME", columns) == parts("NAME", name)


def test_a_whole_name_beside_its_parts():
    assert (
        parts("NAME FORENAMES SURNAME", "Mr Jo Perri Cozzo|Jo|Perri Cozzo") == "MR|JO|PERRI COZZO"
    )
    assert parts("NAME SURNAME", "Mary Ann|Smith") == "|MARY ANN|SMITH"


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("Ann O'Brien-Le Roy", "SURNAME_PREFIX", ""),
        ("Ann van der Berg", "SURNAME_PREFIX", "VAN DER"),
        ("O'Brien-Le Roy, Ann", "SURNAME.STANDARDSPELLING", "OBRIENLEROY"),
        ("Al Smith Jnr", "SURNAME_SUFFIX.STANDARDSPELLING", "JUNIOR"),
        ("Kathryn-Ann Smith", "FORENAMES.STANDARDSPELLING", "CATHERINE ANNE"),
        ("Mr Bill J Smith", "FULL_NAME", "BILL J SMITH"),
        ("Bill J Smith", "FORENAMES.ROOTNAME", "BILL J | WILLIAM J"),
        ("Rev Mrs Smith", "GENDER", "F"),
        ("Nur binti Ismail", "GENDER", "F"),
        ("Иван Шевчук", "FULL_NAME.STANDARDSPELLING", "IVAN SHEVCHUK"),
        ("Ελένη Παπαδοπούλου", "SURNAME.STANDARDSPELLING", "PAPADOPOULOU"),
        ("Dr Colin Smith", "GENDER", ""),
        ("Dr Colin Smith", "GENDER.DERIVED", "M"),
        ("Mrs Colin Smith", "GENDER.DERIVED", "F"),
        ("Acme Widgets Ltd.", "COMPANY.STANDARDSPELLING", "ACME WIDGETS"),
        ("John Smith, Acme Ltd", "COMPANY", "ACME LTD"),
    ],
)
def test_what_follows_from_a_name(name, column, expected):
    assert value_of("NAME", name, column) == expected


@pytest.mark.parametrize(
    "row", [["The Late", "Ann", "Voss"], ["", "The Late Ann", "Voss"], ["Estate of", "Ann", "Voss"]]
)
def test_a_note_of_death_is_dropped_from_the_first_column(row):
    assert parts("TITLE FORENAMES SURNAME", row) == "|ANN|VOSS"


def test_no_forename_marks_an_organisation():
    firm_words = word_lists.words("names/companies", "not_in_personal_names")
    marks = listed_words("organisations").union(firm_words)
    assert not marks.intersection(forename_genders())
