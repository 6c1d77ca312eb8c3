# How languages write figures. All words are in lower case.
#
# common       Frequent words, which show that a text is in the language. Its numbers are then read in words too
# decimal      Its decimal mark
# scales       What a word after a number multiplies it by
# month_first  Whether `03/04/2025` may be in March
# english      Its number words that are also English words or names, and so count only in a text of its own
#
# The names of the months, in months.yaml, need no entry here.
languages:
  en:
    common: the and of with that this are were from for is was by has have it be which you
    decimal: "."
    month_first: true
    scales: {dozen: 12, hundred: 1e2, thousand: 1e3, lakh: 1e5, lakhs: 1e5, million: 1e6, millions: 1e6, mn: 1e6,
      mln: 1e6, crore: 1e7, crores: 1e7, billion: 1e9, billions: 1e9, bn: 1e9, trillion: 1e12, tn: 1e12}
  da:
    common: og af på ikke til blev skal være fra det
    decimal: ","
    scales: {tusind: 1e3, million: 1e6, millioner: 1e6, mio: 1e6, milliard: 1e9, milliarder: 1e9, mia: 1e9, billion: 1e12}
    english: to fire ti ni en et tres fem
  de:
    common: der das und ist nicht von mit für sind ein eine wird auf bis zum
    decimal: ","
    scales: {tausend: 1e3, tsd: 1e3, million: 1e6, millionen: 1e6, mio: 1e6, milliarde: 1e9, milliarden: 1e9, mrd: 1e9,
      billion: 1e12, billionen: 1e12}
    english: elf null
  es:
    common: el los las del y por con para una es está más hay
    decimal: ","
    scales: {mil: 1e3, millón: 1e6, millones: 1e6, mil millones: 1e9, billón: 1e12, billones: 1e12}
    english: once dos un mil
  fr:
    common: le les des est et une dans pour sont avec du au sur
    decimal: ","
    scales: {mille: 1e3, million: 1e6, millions: 1e6, milliard: 1e9, milliards: 1e9, md: 1e9, billion: 1e12}
    english: cent cents seize sept un mil
  it:
    common: il di che della è sono gli nel alla dei con una
    decimal: ","
    scales: {mila: 1e3, milione: 1e6, milioni: 1e6, miliardo: 1e9, miliardi: 1e9}
    english: due otto un venti
  nl:
    common: het een van niet zijn voor wordt met op aan
    decimal: ","
    scales: {duizend: 1e3, miljoen: 1e6, miljard: 1e9, mld: 1e9, biljoen: 1e12}
    english: elf twee
  pt:
    common: não são uma com os ao em é da pelo para
    decimal: ","
    scales: {mil: 1e3, milhão: 1e6, milhões: 1e6, mil milhões: 1e9, bilhão: 1e9, bilhões: 1e9}
    english: um mil doze

# These hold in a text of any language, and so do the scales and the capitalised months of the `guest`.
guest: en
scales: {тыс: 1e3, млн: 1e6, млрд: 1e9, tys: 1e3, miljoner: 1e6, miljarder: 1e9, milyon: 1e6, milyar: 1e9}
# A letter is surely a scale only in an amount of money: `$5m` is five million, and `5m` may be metres.
scale_letters: {k: 1e3, K: 1e3, m: 1e6, M: 1e6, MM: 1e6, b: 1e9, B: 1e9, T: 1e12}
currencies: USD EUR GBP CHF JPY CNY RMB INR CAD AUD NZD SEK NOK DKK PLN CZK BRL MXN ZAR RUB TRY SGD HKD Rs Rp RM kr
percent: [percent, per cent, pct, prozent, pour cent, por ciento, per cento, procent, por cento]
minus: [minus, negative]
and_a_half: [and a half]
half_of: [half a, half of a]
# Between the two ends of a range, which share a scale or a month: `2 to 3 million`, `3 and 4 May`.
range: [to, and, or, through, bis, und, à, au, et, a, al, y, e, tot, en]
ordinal_endings: [st, nd, rd, th, er, re, ème, e, º, ª, °]
# Between a day and its month, or a month and its year.
of: [day of, of, de, del, di]
# Between a month and its day.
before_day: [the]
# Days in words are read in this language. They start with one of the `tens` or with none, and have one of the `endings`.
spelt_days: {language: en, tens: [twenty, thirty], endings: [st, nd, rd, th]}
# Numbers that text2num does not read.
number_phrases: {a dozen: 12}
# No sum in these has three decimals, so `1.200` beside one is twelve hundred.
grouped_by_points: [€, EUR]
