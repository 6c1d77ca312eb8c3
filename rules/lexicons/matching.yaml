# The grounding pack's param `matching`: the words that matching must know. Letter case does not matter.
# `appears` and `searchable` use these lists in any pack, unless they are given others.

# Words that cannot be cut at a hyphen: `refundable` is not in `non-refundable`, nor `five` in `twenty-five`.
prefixes: [non, un, anti, dis, mis, de, re, ex, pre, post, sub, semi, quasi, pseudo, counter, vice, half, near, ill, over,
           under, 'no', not, never, nicht, twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]
suffixes: [free, less, like, proof, frei, half, third, thirds, quarter, quarters]
# What cannot be cut from its word at an apostrophe: `can` is not in `can't`.
contractions: [t]
# A raised number after one of these, or after a word of one or two letters, is a power and no footnote mark.
units: [metre, metres, meter, meters, inch, inches, foot, feet, yard, yards, mile, miles, sec, mol, sin, cos, tan, chi]

# What an ellipsis may not hide, and a reference may not hold. Contractions and `non-` count too.
negations: [not, 'no', non, nor, none, never, neither, nothing, nobody, nowhere, cannot, without, unless, except, excluding,
            unable, unlikely, hardly, scarcely, barely, rarely, seldom, fail, fails, failed, refuse, refuses, refused, deny,
            denies, denied, lack, lacks, lacked, prohibited, forbidden,
            # The commonest of some other languages, since a miss here would pass a false quote.
            nicht, nichts, nie, niemals, niemand, kein, keine, keinem, keinen, keiner, keines, ohne, weder, außer,
            niet, geen, nooit, zonder, ikke, inte, ingen, aldrig, ei,
            ne, pas, jamais, aucun, aucune, rien, sans, sauf, ni, nunca, jamás, nada, nadie, ningún, ninguna, ninguno, tampoco,
            não, nem, nenhum, nenhuma, sem, mai, nessun, nessuna, nessuno, senza, nu, bez, değil, yok, tidak, bukan, không,
            не, нет, ни, ні, без, никогда, нельзя, δεν, μη, μην, όχι, χωρίς, לא, אין, אינו, ללא, لا, لم, لن, ليس, غير, नहीं, न, बिना,
            不, 没, 沒, 无, 無, 未, 非, 勿, 禁止, ない, なく, なかっ, ません, ず, 안, 못, 않, 없, 아니, ไม่]

# The parts of a bracketed reference, such as `(see Figure 2)` or `(van Dam et al., 2019, p. 4)`.
pointers: [figure, figures, fig, figs, table, tables, plate, plates, section, sections, chapter, appendix, annex, exhibit,
           equation, eq, note, notes, footnote, ref, refs, page, pages, p, pp]
reference_words: [see, also, cf, e, g, eg, for, a, an, example, details, review, overview, reviewed, cited, et, al, and,
                  ibid, van, von, der, den, de, la, le, da, di, del]
# Capitalised words that make a year a date or an amount, as in `(March 2020)`.
not_authors: [january, february, march, april, may, june, july, august, september, october, november, december, jan, feb,
              mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, spring, summer, autumn, fall, winter, in, from, since,
              until, till, before, after, by, only, about, over, under, max, min, expired, expires, repealed, revoked,
              withdrawn, retracted, discontinued, effective, revised, usd, eur, gbp, chf, jpy, cny, inr, cad, aud]
# Brackets that are always a reference.
editorial_marks: [citation needed, sic, edit, ibid]

# What comes before a page's number, and between it and the number of pages.
page_words: [page, p, pg, seite, página, pagina, side, sida, strona, страница, стр]
page_of: [of, von, de, sur, di, van, av, z, из]
