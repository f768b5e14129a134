"""The widgets, dialogs and theme that the pages are made of."""
