"""The frame of the application: the main window, its menus and its help."""
