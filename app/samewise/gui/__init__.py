"""The window. A feature keeps its own files, prefixed by its name, and adds a line to the tables in `features`.

- `session`: what the pages share. `page`: their base class. `window`: menus, file openers and other hooks.
- `tasks`: work on other threads. `messages`: dialogs and errors. `file_dialogs`, `preferences`.
- The kit: `widgets`, `tables`, `levels`, `bar_chart`, `side_by_side`, `icons` and `theme`.
"""
