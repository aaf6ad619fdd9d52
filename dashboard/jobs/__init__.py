"""Background work. Celery runs a job; its database row is the truth."""
