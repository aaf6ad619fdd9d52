"""Looking after an installation: the bin, sweeping, backups, upgrades and status."""
