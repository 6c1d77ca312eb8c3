"""Testing, proving and comparing packs."""
