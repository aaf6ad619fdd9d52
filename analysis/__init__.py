"""Crowd-anomaly analysis: video in; signals, alarms and scores out. Never imports Django."""

__version__ = "0.1.0"
