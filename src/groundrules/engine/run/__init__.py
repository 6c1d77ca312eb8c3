"""What a caller holds: decisions, checks and their results."""
