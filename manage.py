#!/usr/bin/env python
"""The `tritwatch` command, run from a checkout."""

from dashboard.cli import main

if __name__ == "__main__":
    main()
