"""Phrases that headers and values share, as regular expressions over plain words.

Spaces are mostly optional, because databases run words together, as in "donotbulkemail".
"""

CHANNEL = r"(?:e ?mail|mail|post|call|(?:tele)?phone|sms|text|fax)"

# A channel, or a word for getting in touch by any.
REACH = (
    rf"(?:(?:bulk|direct|postal|mass|any|further|more) ?)*(?:{CHANNEL}|contact|(?:tele)?market"
    r"|solicit|send|disturb|promot|appeal|newsletter|communicat|comms)"
)

DO_NOT_REACH = (
    r"\b(?:do ?not|don ?t|never|stop|not to|not ok(?: to)?|can ?not|can ?t|may not|must not) ?"
    rf"(?:(?:allow|want|wish|receive|be|to) ?)*(?:{REACH}|trade|share|sell|swap|rent)"
    r"|\bne (?:pas|plus) (?:contacter|appeler|ecrire|solliciter|demarcher|envoyer|telephoner)"
    r"|\bnicht (?:kontaktieren|anrufen|anschreiben)|\bkeine? (?:werbung|post|e ?mail|anruf"
    r"|kontakt|newsletter)"
    r"|(?:werbe|post|mail|telefon|kontakt|anruf) ?(?:sperre|verbot|widerspruch)"
    r"|\bniet (?:bellen|mailen|benaderen|aanschrijven)|\bgeen (?:post|e ?mail|mailing|reclame"
    r"|contact)|bel me niet"
    r"|\bno (?:contactar|llamar|enviar|molestar)|\bnon (?:contattare|chiamare|inviare)"
    r"|\bnao (?:contac?tar|ligar|enviar)"
)

NO_REACH = rf"\bno ?{REACH}"

OPTED_OUT = (
    r"opt(?:ed|s)? ?out|\bun ?sub(?:s?\b|scri|bed)|\b(?:un|not ?|non ?)(?:e ?mail|mail|contact"
    r"|call|market)able|\b(?:not|no|non|never) ?(?:consent|subscri|opt(?:ed)? ?in|permission)"
    r"|(?:consent|permission) (?:withdrawn|revoked|refused|declined|denied)"
    r"|(?:withdr[ae]wn?|refused) consent|abgemeldet|abbestellt|desabonn|desinscri|afgemeld"
    r"|uitgeschreven|disiscritt|descadastrad"
)

BARRED = r"suppress|black ?list|block ?list|robinson"

ABBREVIATED_OPT_OUT = r"\bdn[cme]\b"

DECEASED = (
    r"(?:deceased|decd|died|passed away|verstorben|gestorben|decedee?|overleden|fallecid[oa]"
    r"|difunt[oa]|decedut[oa]|falecid[oa]|avliden|afdød|zmarł[ya])"
)

GONE_AWAY = (
    r"(?:gone ?aways?|moved (?:away|out|house)|return(?:ed)? to sender|returned (?:mail|post)"
    r"|(?:mail|post) returned|addressee unknown|(?:no longer|not known|not) at (?:this )?address"
    r"|(?:bad|invalid|no valid|lost) address|address (?:unknown|invalid|lost)"
    r"|undeliverable (?:mail|address)|(?:moved )?(?:left )?no forwarding address"
    r"|(?:unbekannt )?verzogen|unzustellbar|npai|demenagee?|verhuisd|onbestelbaar|trasferit[oa]"
    r"|mudou se)"
)
