"""Session settings: what they are, and how they are checked and become a plan."""
