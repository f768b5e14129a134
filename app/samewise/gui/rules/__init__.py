"""The Rules page, where the user edits settings and sees their effect."""
