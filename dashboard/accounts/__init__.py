"""Accounts: signing in, passwords and personal tokens."""
