"""The wire schema: as much of a reply's schema as a provider takes."""
