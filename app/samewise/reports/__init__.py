"""The summary of a result, and the HTML and PDF reports about it."""
