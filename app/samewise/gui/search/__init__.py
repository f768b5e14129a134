"""The Search page, where the user looks up and changes the records of a store."""
