"""A list that is ready to mail.

`audience` sets the list apart from its do-not-contact files, and `suppression` screens it against
them. `persons` finds who each row names, and `removal` says who may not be written to. `letters`
keeps one row for each letter, `addressing` words its addressee, and `draft` makes the sheets.
`cache` keeps the costly steps while the user changes the cheap ones.
"""
