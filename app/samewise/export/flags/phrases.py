"""Phrases that headers and values share, as regular expressions over plain words.

Spaces are mostly optional, because databases run words together, as in "donotbulkemail".
"""

CHANNEL = r"(?:e ?mail|mail|post|call|(?:tele)?phone|sms|text|fax)"

# This is a channel, or a word for getting in touch by any channel.
CONTACT = (
    rf"(?:(?:bulk|direct|postal|mass|any|further|more) ?)*(?:{CHANNEL}|contact|(?:tele)?market"
    r"|solicit|send|disturb|promot|appeal|newsletter|communicat|comms|correspond|fundrais)"
)

# Someone who refuses these messages may still want others, and the other way round.
SERVICE_MESSAGES = (
    r"(?:reminders?|recalls?|alerts?|notifications?|surveys?|appointments?|voice ?mails?"
    r"|erinnerung\w*|rappels?)"
)
NARROW_MARKETING = (
    r"(?:events?|invit\w+|raffles?|lotter(?:y|ies)|magazines?|reunions?|catalog(?:ue)?s?"
    r"|(?:christmas|xmas|birthday) cards?|visits?|phonathons?|telethons?)"
)

DO_NOT_CONTACT = (
    r"\b(?:do ?not|don ?t|never|stop|not to|not ok(?: to)?|can ?not|can ?t|may not|must not) ?"
    rf"(?:(?:allow|want|wish|receive|be|to) ?)*(?:{CONTACT}|trade|share|sell|swap|rent)"
    r"|\bne (?:pas|plus) (?:contacter|appeler|ecrire|solliciter|demarcher|envoyer|telephoner"
    r"|relancer|prospecter)|\bne souhaite (?:pas|plus) (?:etre|recevoir)"
    r"|\b(?:stop|pas d|pas de|refus|opposition) (?:de |aux? )?"
    r"(?:pub|courrier|courriel|e ?mail|sms|appel|prospection|demarchage)"
    r"|\bnicht (?:kontaktieren|anrufen|anschreiben)"
    r"|\bkeine? (?:werbung|post|e ?mail|anruf|kontakt|newsletter)"
    r"|(?:werbe|post|mail|telefon|kontakt|anruf) ?(?:sperre|verbot|widerspruch)"
    r"|\bniet (?:bellen|mailen|benaderen|aanschrijven)|bel me niet"
    r"|\bgeen (?:post|e ?mail|mailing|reclame|contact)"
    r"|\bno (?:contactar|llamar|enviar|molestar)"
    r"|\bnon (?:contattare|chiamare|inviare)"
    r"|\bnao (?:contac?tar|ligar|enviar)"
)

# Any of these words turns a permission into its opposite, as in "Remove from mailing list".
NEGATION = (
    r"no|not|never|don ?t|doesn ?t|stop(?:ped)?|block(?:ed)?|bar(?:red)?|ban(?:ned)?|removed?"
    r"|exclu(?:ded?|sions?)|restrict(?:ed|ions?)?|hold|withh[eo]ld|declin(?:e[sd]?)|refus(?:e[sd]?)"
    r"|object(?:s|ed|ion)?|withdrawn?|prohibit(?:ed)?|forbid(?:den)?|disallow(?:ed)?|den(?:y|ied)"
    r"|disabled?|cancel(?:led)?|paused?|suspend(?:ed)?|muted?|omit|skip|avoid|prevent|unwanted"
)

NO_CONTACT = rf"\bno ?{CONTACT}"

NO_SUCH_MESSAGES = (
    rf"\b(?:no|stop|do ?not|keine?|pas de) ?(?:{CHANNEL} )?"
    rf"(?:{SERVICE_MESSAGES}|{NARROW_MARKETING})\b"
)

OPTED_OUT = (
    r"opt(?:ed|s)? ?out|\bun ?sub(?:s?\b|scri|bed)"
    r"|\b(?:un|not ?|non ?)(?:e ?mail|mail|contact|call|market)able"
    r"|\b(?:not|no|non|never) ?(?:consent|subscri|opt(?:ed)? ?in|permission)"
    r"|(?:consent|permission) (?:withdrawn|revoked|refused|declined|denied)"
    r"|(?:withdr[ae]wn?|refused) consent"
    r"|abgemeldet|abbestellt|desabonn|desinscri|afgemeld|uitgeschreven|disiscritt|descadastrad"
)

# A demand, with the force of law, that all contact stop.
LEGAL_DEMAND = (
    r"\bcease ?(?:and |n )?desist|\bcease ?(?:all )?(?:comm|contact|call|mail|collection)"
    r"|\b(?:right to be forgotten|rtbf|should forget|forget this|erasure request"
    r"|gdpr (?:erasure|objection)|restrict(?:ed|ion of)? processing|processing restricted)"
    r"|^(?:cease|c (?:and )?d)(?: flag| indicator)?$"
)

# A debtor's circumstances, which limit how a creditor may get in touch.
LEGAL_PROTECTION = (
    r"\b(?:bankrupt(?:cy)?|insolven(?:t|cy)|automatic stay|breathing space|litigious"
    r"|do not (?:pursue|collect|process)|don t process|sperrvermerk"
    r"|(?:attorney|atty) rep(?:resented)?|represented by (?:an? )?(?:attorney|counsel|solicitor))\b"
)

BARRED = r"suppress|black ?list|block ?list|robinson"

# These are the public registers of people who want no marketing.
REGISTER = r"\b(?:c?tps|mps|fps|bloctel)\b|robinson|preference service"

# This stands for "do not call", "do not mail" or "do not email".
ABBREVIATED_OPT_OUT = r"\bdn[cme]\b"

DECEASED = (
    r"(?:deceased|dec ?d|died|passed away|verstorben|gestorben|decedee?|overleden|fallecid[oa]"
    r"|difunt[oa]|decedut[oa]|falecid[oa]|avliden|afdød|zmarł[ya])"
)

DEATH = r"(?:death|deces|fallecimiento|defuncion|decesso|morte|obito|overlijden)"

# These follow a death, and so show that there was one.
AFTER_DEATH = (
    r"(?:burial|buried|funeral|cremation|cremated|interment|interred|probate|obituary"
    r"|beerdigung|bestattung|obseques|inhumation)"
)

GONE_AWAY = (
    r"(?:gone ?aways?|moved (?:away|out|house)|return(?:ed)? to sender|return(?:ed)? ?(?:mail|post)"
    r"|(?:mail|post) ?return(?:ed|s)?|(?:addressee|whereabouts) unknown|untraceable"
    r"|(?:no longer|not known|not) at (?:this )?address"
    r"|(?:bad|invalid|no valid|lost|wrong|incorrect) ?address(?:es)?"
    r"|address (?:is )?(?:unknown|invalid|lost|bad|incorrect|undeliverable)"
    r"|lost (?:alum\w*|contact)|undeliver(?:able|ed) (?:mail|post|address|as addressed)"
    r"|(?:mail|post) undeliver(?:able|ed)|(?:moved )?(?:left )?no forwarding address"
    r"|(?:unbekannt )?verzogen|unzustellbar|post ?rucklaufer|adresse (?:ungultig|unbekannt)"
    r"|npai|demenagee?|retour courrier|adresse (?:invalide|erronee|inconnue)"
    r"|verhuisd|onbestelbaar|trasferit[oa]|mudou se)"
)
