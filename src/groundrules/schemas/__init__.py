"""JSON Schema: reading, expanding and validating. It knows nothing of packs or of types."""
