format: 1
pack: any_sighting
version: 1.0.0
about: A rule set that fails. Two witnesses who disagree are taken for proof of a lie.
extends: evidence

decisions:
  compare:
    rules:
      - id: presence_conflict
        before: witness_disagree
        says: A person is present in two places at once, whoever says so.
        when: a.semantic == 'presence' and b.semantic == 'presence'
        then: {level: HARD_CONTRADICTION}
