"""Footage: upload, storage, ingest and streaming."""
