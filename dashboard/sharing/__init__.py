"""Runs for people outside the project: read-only links and downloads."""
