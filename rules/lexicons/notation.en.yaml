# The hard_cases pack's param `notation`: how clerks write a path in English. Letter case and full stops never matter.
#
# Each example is `TEXT -> what is read from it`. A test runs it on a hierarchy that has all the levels named here.

# Other words for a level, where a hierarchy has that level. A hierarchy can add its own.
abbreviations:
  regiment: [regt, rgt, reg, rgmt]        # e.g. 3rd Rgt. -> regiment 3
  battalion: [bn, btn, batt, bat]         # e.g. 2 Bn -> battalion 2
  company: [co, coy, comp, cmpy]          # e.g. Coy E -> company E
  squadron: [sqn, sqdn, sq]               # e.g. 2 Sqn -> squadron 2
  division: [div]                         # e.g. 1st Div -> division 1
  brigade: [bde]                          # e.g. 2nd Bde -> brigade 2
  platoon: [plt, pl]                      # e.g. Plt 3 -> platoon 3
  department: [dept]                      # e.g. Dept 2 -> department 2
  building: [bldg]                        # e.g. Bldg 1 -> building 1
  floor: [fl, flr]                        # e.g. 3rd Fl -> floor 3
  room: [rm]                              # e.g. Rm 21 -> room 21

# Words that name the level of the number before them, unless a level word follows.
implied:
  regiment: [inf, infantry, marines, mar, pir, gir]  # e.g. 3rd Inf -> regiment 3

# An ending with a digit follows only that digit.
ordinal_endings: [st, nd, rd, th, 2d, 3d]  # e.g. 2d Bn -> battalion 2

ordinals: {  # e.g. Twenty-first Regiment -> regiment 21
  first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10,
  eleventh: 11, twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15, sixteenth: 16, seventeenth: 17,
  eighteenth: 18, nineteenth: 19, twentieth: 20, thirtieth: 30, fortieth: 40, fiftieth: 50, sixtieth: 60,
  seventieth: 70, eightieth: 80, ninetieth: 90, hundredth: 100}

numbers: {  # e.g. Regiment Three, II Bn -> regiment 3, battalion 2
  one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
  twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19,
  twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, hundred: 100,
  II: 2, III: 3, IV: 4, VI: 6, VII: 7, VIII: 8, IX: 9, XI: 11, XII: 12}

# These stand for a designator only beside a level word.
code_words: {  # e.g. Easy Company, I Bn -> battalion 1, company E
  A: [able, alpha, alfa], B: [baker, bravo], C: [charlie], D: [dog, delta], E: [easy, echo], F: [fox, foxtrot],
  G: [george, golf], H: [how, hotel], I: [item, india], K: [king, kilo], L: [love, lima], M: [mike],
  '1': [I], '5': [V], '10': [X]}

# These are passed over before a number.
number_signs: ['no', nr, num, number]  # e.g. Regiment No. 3 -> regiment 3

# The number before one of these is no designator, unless the word is a level.
counted: [  # e.g. Co E, 3rd Army -> company E
  army, corps, division, div, brigade, bde, platoon, plt, squad, class, cl, day, days, weeks, months, years, yrs]

# The number after one of these is no designator, unless the word is a level.
numbered: [  # e.g. Co E, Age 21 -> company E
  platoon, plt, squad, age, aged, page, pg, line, sheet, roll, serial, asn, grade, tec, ward, bed, deck,
  qty, quantity, size, ext, tel, rev, version]

# The numbers around a month are a date.
months: [  # e.g. Co E, 3 March 1944 -> company E
  jan, january, feb, february, mar, march, apr, april, may, jun, june, jul, july, aug, august,
  sep, sept, september, oct, october, nov, november, dec, december]

# These are never part of a path.
ignored: [  # e.g. 2nd Lt Ray, Co E -> company E
  1st Lt, 2nd Lt, 1st Lieut, 2nd Lieut, 1st Lieutenant, 2nd Lieutenant, 1st Sgt, 1st Sergeant, 1/Lt, 2/Lt, 1/Sgt,
  S/Sgt, T/Sgt, M/Sgt, F/Sgt, L/Cpl, T/3, T/4, T/5, Pvt, Cpl, Sgt, Lt, Capt, Col, Dr, Mr, Sr,
  N/A, unknown, unk, illegible, none]
