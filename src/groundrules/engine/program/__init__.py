"""From a pack's spec to the typed Program, which every back end reads."""
