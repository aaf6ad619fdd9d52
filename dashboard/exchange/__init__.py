"""Labels in and out: previewed imports, and exports."""
