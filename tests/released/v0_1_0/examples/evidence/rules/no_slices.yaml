format: 1
pack: no_slices
version: 1.0.0
about: A rule set that fails worse. Without slices, anyone who walks is in two places at once.
extends: any_sighting.yaml

decisions:
  compare:
    rules:
      - {id: different_slice, drop: true}
