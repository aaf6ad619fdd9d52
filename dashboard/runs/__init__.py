"""Frozen experiments: tuning, comparison and reports."""
