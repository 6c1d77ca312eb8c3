# The hard_cases pack's param `path_reading`: how a text that can be read in several ways is read.
#
# Each example is `TEXT -> what is read from it`, as in notation.en.yaml. A `?` marks what no component has.

# In `Co A 2nd Bn 3 Regt` a level word has a designator on both sides. Each way to pair the two has a weight, and
# the pairings that weigh the most together win. Two ordinary pairings outweigh the best single one.
weights:
  # The level has this designator.
  known: 13             # e.g. Regt 3 -> regiment 3
  # It looks like a designator, but the level does not have it.
  unknown: 10           # e.g. Regt 9 -> ? Regt 9
  # The number goes with a word of `counted`, `numbered` or `months`, and so is no designator.
  other_thing: 8        # e.g. Co E, Page 2 -> company E
  # The number also starts a phrase, here the rank `2 Lt`.
  phrase_start: 5       # e.g. Bn 2 Lt Ray -> battalion 2
  # An unknown name follows a level that has names, or other words part an ordinal from what it counts.
  far_fetched: 3        # e.g. Building Annex -> ? Building Annex
  # A comma or the like parts the two, as between the cells of a row.
  parted: 1             # e.g. Regiment, 3 -> regiment 3

# What adds to the weight of a pairing, or takes from it.
adjustments:
  # The level word comes before its designator.
  word_first: 1         # e.g. Regt 3 Bn -> regiment 3
  # No space parts the two.
  fused: 3              # e.g. Regt 3Bn -> battalion 3
  # An ordinal comes before its word, as is usual.
  ordinal_first: 5      # e.g. Regt 3rd Bn -> battalion 3
  # An ordinal comes after its word.
  ordinal_last: -3      # e.g. Regiment 3rd -> regiment 3
  # A month has a number on both sides.
  whole_date: 1         # e.g. Co E, 3 May 21 -> company E
  # A slash or a hyphen ties the designator to another.
  in_a_chain: -2        # e.g. E Co 3/2 -> regiment|battalion 2, regiment|battalion 3, company E
  # The designator follows what may be a name, and so may be an initial.
  after_a_name: -2      # e.g. John A Co E -> company E
  # Other words stand between a number and its level word.
  apart: -5             # e.g. 3rd Parachute Regiment -> regiment 3
  # The level word is an abbreviation that is not listed.
  guessed: -6           # e.g. 3rd Rgmnt -> regiment 3

# The most words that may stand between a number and the word that it goes with.
words_between: 3        # e.g. 3rd Royal Horse Guards Regiment -> regiment 3

# The most digits that a number which no component has may have, and still be read as part of a path.
digits:
  # Before a level word, or among nothing but figures. A longer one is a year.
  short: 3              # e.g. Co E, 3/1944 -> company E
  # In any other chain. A longer one is a serial number.
  chained: 4            # e.g. Co E, 3-A-12345 -> company E
  # As two designators that were run together.
  fused: 7              # e.g. E221INF -> regiment 21, battalion 2, company E

# The words inside a number that is spelt out.
number_joiners: [and]   # e.g. One Hundred and First Regiment -> regiment 101

# An abbreviation that is not listed is the start of a level's name, and then some of its letters other than these.
vowels: aeiou           # e.g. 2nd Btln -> battalion 2

# A level whose name has this many letters or more is also known with wrong vowels or doubled consonants.
misspelt_from: 7        # e.g. 2nd Batallion -> battalion 2
