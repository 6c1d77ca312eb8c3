"""The Python that the built-in packs need: state and simulation. Their policy is in `rules/`."""
