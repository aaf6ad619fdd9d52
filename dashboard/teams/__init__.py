"""Working together: invitations, comments and agreement."""
