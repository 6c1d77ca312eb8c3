# The grounding pack's param `prose`: the words by which an answer is cut into sentences, and its marks and quotations are
# read. They match in any letter case, unless a comment says otherwise. A list holds in any pack whose own leaves it out.

# Sentences.
# The full stop after one of these ends no sentence. One with a capital matches only as it is written.
abbreviations: [mr, mrs, ms, dr, prof, st, jr, sr, 'No', nos, vs, cf, al, fig, figs, eq, vol, p, pp, ch, sec, Art, approx, ca,
                inc, ltd, co, corp, dept, ph.d, incl, excl, jan, feb, Mar, apr, jun, jul, aug, sep, sept, oct, nov, dec,
                bzw, vgl, ggf, evtl, inkl, exkl, zzgl, bspw, sog, gem, lt, nr, Abs, mio, mrd, mind, okt, dez,
                sra, dra, pág, núm, aprox, ej, mme, env]
# Nor does the full stop between a small number and one of these: `am 3. März`.
after_ordinals: [Januar, Jänner, Februar, März, April, Mai, Juni, Juli, August, September, Oktober, November, Dezember,
                 Tag, Werktag, Arbeitstag, Woche, Monat, Quartal, Halbjahr, Jahr, Lebensjahr, Jahrhundert, Auflage, Stock]
# At the start of a line, the number after one of these is no figure: `Step 3:`.
steps: [step, option, part, point, phase, tip, example, question, method, reason, schritt, paso, étape, passo, шаг, 步骤]

# Marks.
# What may come before a name or a number in brackets of any kind: `[Source 1]`, `(document: lease.pdf)`.
# The number after one is no figure, even without brackets.
labels: [source, sources, doc, docs, document, documents, passage, passages, excerpt, snippet, chunk, citation, citations,
         quelle, quellen, dokument, fuente, fuentes, documento, fonte, fonti, bron, источник, документ, 来源, 來源, 文档, 出典, 출처]
# These may too, but only in square brackets, since they have other uses in round ones: `[cite: 1]`, `[S1]`.
tags: [cite, ref, refs, reference, references, context, result, search result, record, file, web, id, src, s, see, '#',
       kontext, contexto, contexte, 资料, 引用, 参考]
# What comes before a place in the source: `[1, p. 4]`.
locators: [p., pp., pg., page, pages, §, §§, ¶, section, sections, sec., chapter, ch., paragraph, para., clause, article, art.,
           line, lines, chunk, slide, table, figure, fig., appendix, s., seite, abschnitt, kapitel, pág., página, sección, с., стр.]
# Besides a comma and a semicolon, what parts two names: `[1 and 2]`.
joiners: [and, '&', und, et, 'y']
# An editor's note or a placeholder, which is no mark wherever it stands: `[sic]`.
notes: [sic, redacted, citation needed, emphasis added, emphasis mine, name, your name, company name, date]
# What heads a list of sources, or starts a line that names some.
source_lists: [source, sources, sources used, sources cited, reference, references, citations, works cited, bibliography,
               footnotes, quelle, quellen, fuente, fuentes, referencias, références, fonte, fontes, fonti, bronnen,
               источник, источники, 来源, 参考资料, 参考文献, 出典, 출처]

# Quotations.
# A paragraph that `>` sets off is the writer's own remark if its label has one of these: `> **Key takeaway:** …`.
remarks: [note, notes, important, warning, caution, tip, reminder, disclaimer, takeaway, summary, answer, bottom line, in short,
          key point, keep in mind, tl;dr, hinweis, wichtig, achtung, nota, importante, remarque, attention, 注意]
# Words in quotation marks are not put in a record's mouth if they come straight after one of these,
disclaimers_before: [do not mention, does not mention, don't mention, doesn't mention, do not say, does not say, don't say,
                     doesn't say, do not define, does not define, don't define, doesn't define, do not specify,
                     does not specify, don't specify, doesn't specify, do not address, does not address, don't address,
                     doesn't address, documents do not discuss, documents do not contain, documents do not use,
                     none of documents mention, none of documents mentions, say nothing, says nothing, no mention, no reference,
                     no information, not information, don't information, doesn't information, not find, couldn't find,
                     can't find, cannot find, didn't find, unable to find, find information, find mention, find reference,
                     you asked, you ask, your question, your query,
                     you mean, keine informationen, keine angaben, ihre frage, no mencionan,
                     no menciona, ne mentionnent pas, ne mentionne pas, 没有提到, 没有提及, 未提及]
# or straight before one of these.
disclaimers_after: [is not mentioned, isn't mentioned, are not mentioned, is not defined, is not addressed,
                    does not appear in documents, wird nicht erwähnt]
# These may stand within a disclaimer, and between it and its quotation.
fillers: [a, an, the, any, anything, about, 'on', of, to, for, regarding, or, term, phrase, words, topic, exact, specific, direct,
          specifically, explicitly, directly, provided, contain, provide, have, include, called, what, zu, zum, zur, über]
