"""Alarms and scores under a project's current settings."""
