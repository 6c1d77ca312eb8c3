# The grounding pack's param `prose`: the words by which an answer is cut into sentences, and its marks are read.

# The full stop after one of these ends no sentence. One in lower case matches in any.
abbreviations: [mr, mrs, ms, dr, prof, st, jr, sr, 'No', nos, vs, cf, al, fig, figs, eq, vol, pp, ch, sec, Art, approx, ca,
                inc, ltd, co, corp, dept, ph.d, jan, feb, Mar, apr, jun, jul, aug, sep, sept, oct, nov, dec]

# What may come before the name or the number in a mark, in any letter case: `[Source 1]`, `[doc: lease.pdf]`.
labels: [source, sources, doc, docs, document, documents, ref, refs]
# What comes before a place in the source, in any letter case: `[1, p. 4]`.
locators: [p., pp., page, pages, §]
# Besides a comma and a semicolon, what parts two names: `[1 and 2]`.
joiners: [and]
# An editor's note, which is no mark wherever it stands: `[sic]`.
notes: [sic, redacted]
