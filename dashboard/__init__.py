"""The web dashboard and the command line."""
