"""Starting the program: the application, the list of pages and features, and the self-test."""
