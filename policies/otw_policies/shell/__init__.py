"""A command line to simple commands and the files that they write. It knows no prose."""
