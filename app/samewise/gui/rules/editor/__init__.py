"""The two editors of the rule language: the visual one and the text one."""
