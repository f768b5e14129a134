"""The Store menu and its dialogs."""
