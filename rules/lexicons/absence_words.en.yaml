# The grounding pack's param `words`: what each `{name}` in absence.en.yaml stands for.
# An entry is a pattern like those phrases, and may use the lists above it.

number: ['\d.*']
not: [not, never, cannot, .+n't, (does|do|did|is|are|has|ca)nt]
only: [only, just, solely, merely, purely, exclusively]
too_few: [zero, '0', nil, (hardly|scarcely|barely) any, too (few|little), insufficient, wanting]
leaves_out: [misses, skips, drops, ignores, avoids]
taken_out: [dropped, removed, erased, withheld, redacted]
the: [the, a, an, any, this, that, its, our, their]
# The small words inside a name.
link: [a, an, the, of, in, 'on', to, for, but, too, at, by, from, is, we]
# The end of a clause.
end: ['\z', ' (and|or|but|then|anywhere|at all|->|=>|→|,|;|:|\.|\(|\))']

# What is searched, what it does with a term, and what is looked for in it.
record: ['records?', 'texts?', entry, entries, 'lines?', 'strings?', 'documents?', 'rows?', 'inputs?', 'descriptions?',
         'messages?', 'e-?mails?', 'tickets?', 'fields?', 'titles?', tokens, words]
contains: ['contain(s|ing)?', includ(e|es|ing), has, have, having, 'mention(s|ing)?', 'show(s|ing)?', 'say(s|ing)?',
           'gives?', specif(y|ies|ying), carr(y|ies|ying), 'reference(s|ing)?']
present: [present, found, mentioned, seen, listed, given, stated, shown, included, specified, provided, recorded,
          written, detected, observed, indicated, available, there, matched, satisfied, known, set, named,
          identified, supplied, entered, reported, defined, visible, legible, evident, apparent]
term: ['terms?', terminology, 'indicators?', 'indications?', 'markers?', 'keywords?', 'mentions?', 'references?',
       'signals?', 'signs?', evidence, 'designators?', 'designations?', 'modifiers?', 'qualifiers?', 'identifiers?',
       vocabulary, information, info, affiliation, match, matches, present, found]

# The parts of a record that have a value to compare.
value: ['regiments?', 'battalions?', company, division, squadron, unit, branch, rank, 'numbers?', 'letters?', 'digits?',
        'designators?', 'values?', 'codes?', id, type, prefix, suffix, year, date, amount, price, country, currency,
        status, category, department, room]
# What is told by a plain word, as in `status is not paid`.
attribute: [status, 'colou?r', priority, category, size, language]
# What a comparison is about: a value, or any noun. A term that is looked for has capitals or quotes.
subject: ['({value}|(?-i:[a-z]{5,}))( {number})?( ,)?( that| which)?( is| are| does| do)?']
# What a value may be in, and whose it may be.
list: ['lists?', 'sets?', 'ranges?', hierarchy, table, roster, 'catalog(ue)?']
owner: ['divisions?', 'components?', 'units?', 'targets?', 'rivals?', 'organi(s|z)ations?', hierarchy, army, corps]

# Words that are told by their capitals.
Title: ['(?-i:[A-ZÀ-Þ][a-zß-ÿ].*)']
CAPS: ['(?-i:[A-Z][A-Z0-9]*)']
Negation: ['(?-i:No|Not|None|Nothing|Never|Without|Missing|Absent|Lack|Lacking|Cannot|Unless|Except|Sans|Minus|Only|Alone)']

# Names and mottoes with a negation in them: `No 617 Squadron`, `Missing Ridge`, `No Surrender`.
numbered: [squadron, commando, troop, group, wing, platoon, section, battery, company]
name_ending: [ridge, hill, mountain, creek, island, point, lake, river, valley, bay, pass, 'lands?', road, street,
              lane, park, hall, club, band, bureau, foundation, association, society, press, 'labs?', cafe, act]
virtue: [fear, slack, quarter, surrender, retreat, mercy, 'limits?', equal, peer, fail, 'regrets?', warning,
         borders, prejudice, rival, better, finer, worse, say die]
known_name:
  - missing in action
  - reported missing
  - missing (persons?|air crew|man|link)
  - (missing|absent) presumed
  - absent without (official )?leave
  - leave of absence
  - no (man's|mans) land
  - no fly zone
  - second to none
  - not for (profit|sale|resale|self)
  - (do not|don't) (disturb|resuscitate|reply|tread|enter)
  - not (guilty|forgotten|commissioned)
  - free of charge
  - no (parking|smoking)
  - sans (serif|souci|peur|pareil)
  - comic sans
