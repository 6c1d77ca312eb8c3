"""Numbers and dates as people write them, read for their values."""
