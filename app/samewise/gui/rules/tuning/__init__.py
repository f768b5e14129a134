"""The parts of the Rules page that show errors, suggest edits and keep versions."""
