"""Reads one address in each of the scripts that need no spaces."""

from __future__ import annotations

import re

from samewise.standardise.addresses.unspaced.parts import HAN_NUMBER, Line, Parts, as_digits
from samewise.standardise.folding import fold_text
from samewise.standardise.vocabulary import Element

_NUMBER = Element.MINORSTREET_NUMBER
_STREET = Element.MINORSTREET_DESCRIPTION
_FLOOR = Element.SUBBUILDING_DESCRIPTION
_ROOM = Element.SUBBUILDING_NUMBER
_TOWN = Element.LOCALITY
_DISTRICT = Element.DEPENDENTLOCALITY


def read_japanese(text: str, town: str) -> Parts:
    """Read an address such as 東京都中央区銀座1丁目2番3号, whose house number is 1-2-3."""
    text = re.sub(rf"{HAN_NUMBER}(?=丁目|条|番地|番\d|番{HAN_NUMBER}|号|階)", as_digits, text)
    text = re.sub(r"(?<=\d) ?(?:丁目|番地の?|番|の|ー|-) ?(?=\d)", "-", text)
    line = Line(re.sub(r"大字|(?<=[町村市区])字", "", text).replace("ヶ", "ケ"))

    line.take(r"^住所:?")
    line.take(r"^日本(?:国|[、, ]+|(?=〒))|[ ,]日本$")
    line.take(r"(?:〒 ?|^)(\d{3}-?\d{4})(?![\d-])|[ ,](\d{3}-\d{4})$", Element.POSTCODE)
    _take_japanese_places(line, town.replace("ヶ", "ケ"))

    line.take(r"(\d+) ?(?:階|F\b)", _FLOOR)
    # The digits in 北16条 belong to the name of the area.
    line.take(r"^(?:[^\d,]|\d+(?=条|線|番町|地割))+", _STREET)
    line.take(r"^(\d+(?:-\d+){0,2})(?:丁目|番地|番|号)?", _NUMBER)
    line.take(r"^-(\d+)|(\d+)(?:号室?)?$", _ROOM)
    return line.finish(Element.BUILDING_DESCRIPTION)


def _take_japanese_places(line: Line, town: str) -> None:
    """Take the prefecture, the municipality and the ward from the start of the line."""
    has_prefecture = line.take(r"^(?:東京都|北海道|京都府|大阪府|[^\d ]{2,3}県)", Element.PROVINCE)

    # A town's column may have a county before the town, or a ward after it.
    municipality = re.sub(r"^.+?郡(?=.+[町村])|(?<=.市).+区$", "", town)
    if municipality.endswith(("市", "区", "町", "村")):
        line.parts[_TOWN] = municipality
        if line.take(rf"^(?:.+?郡)?{re.escape(municipality)}"):
            has_prefecture = False

    # With neither sign, the 市 in a name such as 古市場 could not be told from a city's.
    if has_prefecture or _TOWN not in line.parts:
        municipalities = (r"^\D{1,4}?郡(\D+?[町村])", r"^\D{1,6}?市+", r"^\D{1,4}?[区町村]")
        for pattern in municipalities:
            if line.take(rf"{pattern}(?= ?[^\d ])", _TOWN):
                break
    line.take(r"^\D{1,4}?区(?= ?[^\d ])", _DISTRICT)


def read_chinese(text: str, _town: str) -> Parts:
    """Read an address such as 台北市中山區中山北路二段45號3樓."""
    text = re.sub(rf"{HAN_NUMBER}(?=[段巷弄号號楼樓层層室栋幢])", as_digits, text)
    line = Line(re.sub(r"(?<=\d)之(?=\d)", "-", text).replace("臺", "台"))

    line.take(r"^(?:中国|中國|台灣|台湾)")
    line.take(r"^(\d{3,6})(?![\d号號-])|(?:邮编|[ ,]):? ?(\d{5,6})$", Element.POSTCODE)
    line.take(r"^\D{2,7}?(?:省|自治区)", Element.PROVINCE)
    line.take(r"^\D{2,4}?[市縣](?![场場])", _TOWN)
    line.take(r"^[^\d路街]{1,4}?[区區县鎮鄉](?=.)", _DISTRICT)

    line.take(r"([A-Z]|\d+)(?:号楼|栋|幢|座)", Element.BUILDING_NUMBER)
    line.take(r"(\d+)(?:[楼樓层層]|F\b)", _FLOOR)
    line.take(r"(\d+)室|[ 號]\s?[之-](\d+)$", _ROOM)
    line.take(r"^(?:[^\d,]|\d+(?=[段巷弄路街]))+", _STREET)
    line.take(r"^(\d+(?:-\d+)?)[号號]?", _NUMBER)
    return line.finish(Element.BUILDING_DESCRIPTION)


def read_korean(text: str, _town: str) -> Parts:
    """Read an address such as 서울특별시 용산구 청파로49길 99, with or without its spaces."""
    line = Line(text)
    line.take(r"^대한민국")
    line.take(r"^\(?(\d{5})\)?(?![\d-])|[ ,]\(?(\d{5})\)?$", Element.POSTCODE)
    # A road address may name its neighbourhood in brackets, which adds nothing.
    line.take(r"\([^)]*\)")

    provinces = "경기|강원|충청?[북남]|전라?[북남]|경상?[북남]|제주(?!시)"
    line.take(rf"^({provinces})(?:특별자치도|도| )", Element.PROVINCE)
    cities = "서울|부산|대구|인천|광주|대전|울산|세종"
    line.take(
        rf"^({cities})(?:특별시|광역시|특별자치시|시| )|^([가-힣]{{2,3}}?)[시군](?![로길])", _TOWN
    )
    line.take(r"^[가-힣]{1,4}?구(?![로길] ?\d)", _DISTRICT)
    line.take(r"^[가-힣]{1,3}[읍면] ")

    line.take(r"(\d+) ?층", _FLOOR)
    line.take(r"(\d+) ?호(?![가-힣])", _ROOM)
    line.take(r"^(?:[^\d,]|\d+(?=번?[가-힣]?길|[가로동](?![가-힣])))+", _STREET)
    line.take(r"^(\d+(?:-\d+)?)(?:번지)?", _NUMBER)
    line.take(r"(\d+) ?동", Element.BUILDING_NUMBER)
    return line.finish(Element.BUILDING_DESCRIPTION)


# Each Thai part starts with its label, in full or as a short form.
_THAI_LABELS = {
    Element.PROVINCE: fold_text(r"จังหวัด|จ\."),
    _TOWN: fold_text(r"อำเภอ|อ\.|เขต"),
    _DISTRICT: fold_text(r"ตำบล|ต\.|แขวง"),
    _STREET: fold_text(r"ถนน|ถ\."),
    Element.MAJORSTREET_DESCRIPTION: fold_text(r"ซอย|ซ\."),
    Element.BUILDING_DESCRIPTION: fold_text("อาคาร|หมู่บ้าน"),
}
_ANY_THAI_LABEL = "|".join(_THAI_LABELS.values())


def read_thai(text: str, town: str) -> Parts:
    """Read an address such as 99/1 หมู่ 5 ถนนสุขุมวิท ต.แสนสุข อ.เมือง จ.ชลบุรี 20130."""
    line = Line(text)
    line.take("ประเทศไทย")
    line.take(r"(?<=\D)(\d{5})$", Element.POSTCODE)
    line.take(r"กรุงเทพ(?:มหานคร|ฯ)?|กทม\.?", Element.PROVINCE)
    # Houses are numbered within a village, so its number is part of the address.
    line.take(r"(?:หมู่(?:ที่)?|ม\.) ?(\d+)", Element.DOUBLEDEPENDENTLOCALITY)
    line.take(r"ชั้น(?:ที่)? ?(\d+)", _FLOOR)
    line.take(r"ห้อง ?(\d+)", _ROOM)
    line.take(r"(?:^|เลขที่ ?)(\d+(?:[/-]\d+)*)", _NUMBER)

    for element, label in _THAI_LABELS.items():
        line.take(rf"(?:{label}) ?(.+?)(?={_ANY_THAI_LABEL}|,|$)", element)
    if town:
        line.parts[_TOWN] = without_thai_label(town)
    if _STREET not in line.parts and Element.MAJORSTREET_DESCRIPTION in line.parts:
        line.parts[_STREET] = line.parts.pop(Element.MAJORSTREET_DESCRIPTION)
    return line.finish(Element.BUILDING_DESCRIPTION if _STREET in line.parts else _STREET)


def without_thai_label(name: str) -> str:
    """Return the name of a Thai place without the word for its kind."""
    return re.sub(rf"^(?:{_ANY_THAI_LABEL}|CHANGWAT |AMPHOE |KHET ) ?", "", name)
