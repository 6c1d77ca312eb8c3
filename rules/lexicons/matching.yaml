# The grounding pack's param `matching`: what matching must know of a language. An entry holds in any pack whose own
# lexicon leaves it out. Letter case matters only in `cased_units` and `captions`, and a number under 1 counts as 1.

# Words that cannot be cut at a hyphen: `refundable` is not in `non-refundable`, nor `five` in `twenty-five`.
prefixes: [non, un, anti, dis, mis, de, re, ex, pre, post, sub, semi, quasi, pseudo, counter, vice, half, near, ill, over,
           super, hyper, hypo, ultra, extra, inter, intra, multi, micro,
           under, 'no', not, never, nicht, twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety, 不, 非, 无, 無, 未]
suffixes: [free, less, like, proof, frei, half, third, thirds, quarter, quarters]
# What cannot be cut from its word at an apostrophe: `can` is not in `can't`.
contractions: [t]
# A raised number after one of these, or after a word of one or two letters, is a power and no footnote mark.
units: [metre, metres, meter, meters, inch, inches, foot, feet, yard, yards, mile, miles, sec, mol, sin, cos, tan, chi]
# After a number, these differ from one another by their letter case alone: `5 mW` is not in `5 MW`.
cased_units: [mW, MW, mWh, MWh, mV, MV, mA, MA, mJ, MJ, mN, MN, mHz, MHz, mPa, MPa, mΩ, MΩ, meV, MeV, mBq, MBq, mg, Mg,
              mm, mM, nm, nM, Nm, μm, μM, pm, pM, ms, mS, pA, Pa, kb, kB, Kb, KB, Mb, MB, Gb, GB, Tb, TB, Mbps, MBps, Gbps, GBps]
# A quote cannot cut one of these from its number: `costs 5` is no quote from `costs 5 million`.
scales: [dozen, hundred, thousand, million, billion, trillion, lakh, crore, millions, milliards, millionen, milliarden, millones,
         bn, mn, mln, mio, mrd, млн, млрд, тыс, percent, per cent, prozent, pour cent, por ciento]
# Nor one of these before it.
minus_words: [minus, 负, 負, 零下, マイナス]
# Nor one of these that is written as one with it, as in `$5m`, `21st` and `1990s`.
number_endings: [k, m, b, tn, st, nd, rd, th, s, x, e]
# Nor can it part two of these and the scales: `five people` is no quote from `twenty five people`.
numerals: [one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen,
           seventeen, eighteen, nineteen, twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]
# Nor cut at one of these between a scale and a numeral, as in `a hundred and five`.
numeral_links: [and]

# What an ellipsis may not hide, and a reference may not hold. Contractions and `non-` count too.
negations: [not, 'no', non, nor, none, never, neither, nothing, nobody, nowhere, cannot, without, unless, except, excluding,
            unable, unlikely, hardly, scarcely, barely, rarely, seldom, fail, fails, failed, refuse, refuses, refused, deny,
            denies, denied, lack, lacks, lacked, prohibited, forbidden, impossible, untrue,
            # The commonest of some other languages, since a miss here would pass a false quote.
            nicht, nichts, nie, niemals, niemand, kein, keine, keinem, keinen, keiner, keines, ohne, weder, außer,
            niet, geen, nooit, zonder, ikke, inte, ingen, aldrig, ei,
            ne, "n'", pas, jamais, aucun, aucune, rien, sans, sauf, ni, nunca, jamás, nada, nadie, ningún, ninguna, ninguno, tampoco,
            não, nem, nenhum, nenhuma, sem, mai, nessun, nessuna, nessuno, senza, nu, bez, değil, yok, tidak, bukan, không,
            не, нет, ни, ні, без, никогда, нельзя, δεν, μη, μην, όχι, χωρίς, לא, אין, אינו, ללא, لا, لم, لن, ليس, غير, नहीं, न, बिना,
            不, 没, 沒, 无, 無, 未, 非, 勿, 禁止, ない, なく, なかっ, ません, ず, 안, 못, 않, 없, 아니, ไม่]
# Nor may it hide one of these in a sentence that the quote has a part of.
exceptions: [but, only, solely, if, other than, apart from, aside from, save for, exception, excepting, exclusive of,
             instead of, rather than, provided that, providing that, subject to, as long as, so long as, on condition,
             false that, myth, wrongly, falsely, mistakenly, incorrectly, erroneously, far from, free of, free from, yet to,
             absence of, declined to, declines to, rejected, rejects, disputed, disputes, doubt, doubts, doubtful,
             with the consent, with consent, with the prior, with prior, with the written, with the approval, with permission,
             with the permission, in the event, in case, contingent on, conditional on, conditional upon, depending on,
             nur, wenn, sofern, ausgenommen, seulement, uniquement, hormis, excepté, salvo, excepto,
             solo, sólo, tranne, eccetto, exceto, apenas, behalve, alleen, кроме, только, если]
# Nor one of these within `reach` of where the quote goes on, as in `The drug ... reduce pain`.
qualifiers: [may, might, could, can, should, would, allegedly, reportedly, supposedly, possibly, perhaps, probably, sometimes,
             always, necessarily, entirely,
             almost, nearly, partly, partially, formerly, less than, fewer than, more than, up to, at least, at most, minus,
             half, less, least, few, little, zero, negative, insufficient, stop, stops, stopped, cease, ceases, ceased, avoid,
             avoids, avoided, prevent, prevents, prevented, kann, könnte, peut, pourrait, puede, podría]
# Nor one of these, if the quote goes on with a number: `It has ... 100 rooms`.
bounds: [over, under, above, below, beyond, within, exceeding, about, around, approximately, roughly]
# Nor a clause that starts with one of these, with no comma, and narrows the subject: `Staff ... get a bonus`.
relatives: [who, whose, which, that, qui]
# After a comma, or between two verbs, one of these starts a clause that may have a subject of its own.
conjunctions: [and, but, while, whereas, yet, so, although, though, und, aber, während, et, mais, pero, mientras]
# Those of them that always do.
contrasts: [while, whereas, although, though, während, mientras]
# What may come before the last item of a list.
item_links: [and, or, und, oder, et, ou]
# An ellipsis that joins two sentences beside one of these gives a verb to the wrong subject.
auxiliaries: [is, are, was, were, be, been, has, have, had, do, does, did, will, shall, must, may, might, can, could, should,
              would, ist, sind, wird, werden, muss, müssen, darf, dürfen, est, sont, doit, doivent, debe, deben]
# Besides those, a word with one of these endings is taken for a verb.
verb_endings: [ed]
# These two lists need what follows them. No sentence may be broken off after one, and `[30]` after one is a value.
articles: [a, an, the, this, these, those, each, every, its, their, der, die, das, ein, eine, le, la, les, une, el, los, las]
links: [that, whether, of, to, in, 'on', at, by, for, from, with, within, into, as, than, about, after, before, between, over,
        under, per, until, dass, von, für, que, pour, para]
# A phrase that starts with one of these and ends with a comma comes before the subject of its sentence.
openers: [after, before, once, when, since, because, although, though, while, despite, during, in, 'on', at, for, by, with, as,
          however, moreover, furthermore, therefore, thus, nevertheless, meanwhile, finally, overall, also, then, such,
          similarly]
# So many words from an ellipsis, a qualifier, a number or a second verb still bears on what the quote keeps.
reach: 3
# A part of a quote with fewer words says nothing by itself, so it is read as one sentence with the next part.
shortest_clause: 5
# After an ellipsis, fewer words than this are taken for the end of the sentence before it.
shortest_sentence: 3
# The most words before the verb of a clause.
longest_subject: 4
# The most words in an item of a list. A comma and a conjunction after more than that start a clause.
longest_item: 3
# The most letters in a word whose full stop ends no sentence, if lower case follows.
longest_abbreviation: 3

# The parts of a bracketed reference, such as `(see Figure 2)` or `(van Dam et al., 2019, p. 4)`.
pointers: [figure, figures, fig, figs, table, tables, plate, plates, section, sections, chapter, appendix, annex, exhibit,
           equation, eq, note, notes, footnote, ref, refs, page, pages, p, pp, abb, abbildung, tab, tabelle, kapitel, seite, s,
           tableau, tabla, figura]
reference_words: [see, also, cf, e, g, eg, for, a, an, example, details, review, overview, reviewed, cited, ibid, van, von,
                  der, den, de, la, le, al, da, di, del, supplementary, vgl, siehe, voir, véase]
# What stands between two authors, and what stands for the rest of them.
author_links: [and, und, et, 'y']
other_authors: [et al, and others]
# Capitalised words that make a year a date or an amount, as in `(March 2020)`.
not_authors: [january, february, march, april, may, june, july, august, september, october, november, december, jan, feb,
              mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, spring, summer, autumn, fall, winter, in, from, since,
              until, till, before, after, by, only, about, over, under, max, min, expired, expires, repealed, revoked,
              withdrawn, retracted, discontinued, effective, revised, draft, estimate, estimated, forecast, projected,
              provisional, preliminary, amended, updated, closed, cancelled, deceased, died, born, founded, fiscal, fy, year,
              usd, eur, gbp, chf, jpy, cny, inr, cad, aud]
# These make a year a place and a time, as in `(Germany, 2019)`.
places: [africa, america, americas, asia, europe, oceania, eu, uk, us, usa, uae, united, republic, islands, global, worldwide,
         afghanistan, albania, algeria, angola, argentina, armenia, australia, austria, azerbaijan, bahrain, bangladesh, belarus,
         belgium, benin, bhutan, bolivia, bosnia, botswana, brazil, britain, bulgaria, burkina, burundi, cambodia, cameroon,
         canada, chile, china, colombia, congo, rica, croatia, cuba, cyprus, czechia, denmark, ecuador, egypt, england, eritrea,
         estonia, ethiopia, fiji, finland, france, gabon, gambia, georgia, germany, ghana, greece, guatemala, guinea, haiti,
         honduras, hungary, iceland, india, indonesia, iran, iraq, ireland, israel, italy, jamaica, japan, kazakhstan, kenya,
         korea, kosovo, kuwait, kyrgyzstan, laos, latvia, lebanon, liberia, libya, lithuania, luxembourg, madagascar, malawi,
         malaysia, mali, malta, mexico, moldova, mongolia, montenegro, morocco, mozambique, myanmar, namibia, nepal, netherlands,
         zealand, nicaragua, niger, nigeria, macedonia, norway, oman, pakistan, palestine, panama, paraguay, peru, philippines,
         poland, portugal, qatar, romania, russia, rwanda, arabia, scotland, senegal, serbia, singapore, slovakia, slovenia,
         somalia, spain, lanka, sudan, sweden, switzerland, syria, taiwan, tajikistan, tanzania, thailand, togo, tunisia, turkey,
         türkiye, uganda, ukraine, uruguay, uzbekistan, venezuela, vietnam, wales, yemen, zambia, zimbabwe,
         deutschland, österreich, schweiz, españa, italia, california, texas, florida, ontario, beijing, brussels, geneva, moscow,
         madrid, paris, rome, tokyo, berlin, london]
# Before one of these, or one of the `units` or `scales`, `[30]` is a value.
measures: ['%', °, percent, per, times, second, seconds, minute, minutes, hour, hours, day, days, week, weeks, month, months,
           year, years, business, working, calendar, euro, euros, dollar, dollars, pounds, cents, usd, eur, gbp, mg, g, kg, ml,
           mm, cm, m, km, kb, mb, gb, units, people, shares]
# Brackets that are always a reference. A quote may also add one.
editorial_marks: [citation needed, sic, edit, ibid, emphasis added, emphasis mine]
# References are counted from 1. Unless its sentence needs a value, `[5]` is one if it is under `few_references`, or if the
# document has another within `reference_step` of it. Failing that, it is a value from `many_references` on, and below
# that only between two words of a document that does not cite by number.
few_references: 20
many_references: 100
reference_step: 3
# `(5)`, and the 5 in `mice5`, are references only if a document has over half of the first so many numbers so, and in order.
first_references: 8
# And `(5)` is one only if so many sentences end with such a mark, since the points of a scale count up too.
citing_sentences: 3

# What comes before a page's number, and between it and the number of pages.
page_words: [page, p, pg, seite, página, pagina, side, sida, strona, страница, стр]
page_of: [of, von, de, sur, di, van, av, z, из]
# What starts the caption of a float, also in capitals. The reader of PDFs serves no one pack, so it uses this very list.
captions: [Table, Figure, Fig., Listing, Algorithm, Tabelle, Abbildung, Abb., Tableau, Tabla, Tabella, Tabela, Tabel, Figura,
           Figuur, Таблица, Рисунок, Рис., 表, 图, 図]
# The fewest numbers in a row that are taken for those of lines: where each line has one, and where every fifth has.
numbered_lines: 10
numbered_fifth_lines: 5
