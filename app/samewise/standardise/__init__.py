"""Text to elements: names, addresses, contact details."""
