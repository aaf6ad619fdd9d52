"""Working together: invitations, assignments, comments and agreement."""
