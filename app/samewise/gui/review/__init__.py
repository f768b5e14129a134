"""The Review page, and the other ways to correct clusters by hand."""
