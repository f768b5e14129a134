"""Tables as encrypted pages and a journal, for a store that has a passphrase."""
