"""What expressions may call. A function's annotations are its type in a pack, and it must be pure."""
