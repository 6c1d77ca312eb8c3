# How languages write figures. All words are in lower case.
#
# common       Frequent words, which show that a text is in the language. Its numbers are then read in words too
# decimal      Its decimal mark
# scales       What a word after a number multiplies it by
# month_first  Whether `03/04/2025` may be in March
# twelve_hours Whether its times may have `halves_of_day`
# english      Its number words that are also English words or names, and so count only in a text of its own
#
# The names of the months, in months.yaml, need no entry here.
languages:
  en:
    common: the and of with that this are were from for is was by has have it be which you
    decimal: "."
    month_first: true
    twelve_hours: true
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
# Before a capital, these common words show no language: `Los Angeles`, `Des Moines`.
in_names: y el los las del le les des du sur van di della dei il
scales: {тыс: 1e3, млн: 1e6, млрд: 1e9, tys: 1e3, miljoner: 1e6, miljarder: 1e9, milyon: 1e6, milyar: 1e9}
# A letter is a scale in an amount of money, and before what is `counted`: `$5m`, `5m users`. Elsewhere it may be one if it
# is among the `sure_letters`, or is a capital after decimals: `40k`, `1.2M`.
scale_letters: {k: 1e3, K: 1e3, m: 1e6, M: 1e6, MM: 1e6, b: 1e9, B: 1e9, T: 1e12}
sure_letters: [k, K]
counted: people users customers subscribers members visitors viewers followers passengers patients residents employees
  workers jobs households homes accounts views downloads visits units copies shares doses vehicles devices barrels tonnes
  tons records rows transactions requests tokens parameters dollars euros pounds
# Currencies that may have the same sign are one here.
currencies:
  dollar: $ USD CAD AUD NZD SGD HKD MXN BRL
  euro: € EUR
  pound: £ GBP
  yen: ¥ JPY CNY RMB
  rupee: ₹ ₨ INR Rs
  crown: kr SEK NOK DKK CZK
  rouble: ₽ RUB
  lira: ₺ TRY
  franc: CHF
  zloty: PLN
  rand: ZAR
  rupiah: Rp IDR
  ringgit: RM MYR
percent: [percent, per cent, pct, prozent, pour cent, por ciento, per cento, procent, por cento]
minus: [minus, negative]
# These follow a number and `and`, or stand before `of_a` and a scale: `two and a half`, `a quarter of a million`.
fractions: {half: 1/2, a half: 1/2, one half: 1/2, one third: 1/3, two thirds: 2/3, a quarter: 1/4,
  one quarter: 1/4, one fourth: 1/4, three quarters: 3/4, three fourths: 3/4}
and: [and]
between: [between]
of_a: [a, of a]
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
number_phrases: {dozen: 12, one-half: 1/2, one half: 1/2, one-third: 1/3, one third: 1/3, two-thirds: 2/3,
  two thirds: 2/3, one-quarter: 1/4, one-fourth: 1/4, three-quarters: 3/4, three-fourths: 3/4}
# Alone, these are no numbers.
vague: [tens, hundreds, thousands, millions, billions]
# No sum in these has three decimals, so `1.200` beside one is twelve hundred.
grouped_by_points: [€, EUR, R$, Rp]
# A price in these may have three, as `$3.459` a gallon has. One that ends in 0 may be thousands of pesos.
decimal_by_points: [$, £, USD, GBP]
# A number after one of these may have nothing to do with the next: `Week 3 – 17 March`, `take 2 500 mg tablets`.
labels: week day page room platform gate table figure item line step phase stage level grade round session lesson
  chapter section invoice order no nr take takes give
# What follows one of these is no date, unless its year has four digits.
codes: [sort code, code, ref, reference, account, version, section, clause, article, part, sku, serial, tel, phone]
# How a form says which comes first, before a `/`, `-` or `.` and the other.
placeholders: {day: [dd, tt, jj, gg], month: [mm]}
# Joined to a year, as in `FY24`.
before_year: [FY, CY]
# The first year of each.
eras: {令和: 2019, 平成: 1989, 昭和: 1926, 民國: 1912, 民国: 1912}
# After an hour. Each half of the day has the hour at which it starts.
o_clock: ["o'clock", o’clock, uhr, uur]
halves_of_day: {am: 0, a.m.: 0, a.m: 0, pm: 12, p.m.: 12, p.m: 12, noon: 12, midnight: 0}
