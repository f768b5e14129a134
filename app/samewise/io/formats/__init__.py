"""The file formats. Each is a module or package that is listed in `registry`."""
