"""The caption of a table or a figure, by which both the reader of PDFs and the matching of quotes know a float."""

_NAMES = (
    "Table|TABLE|Figure|FIGURE|Fig\\.|FIG\\.|Listing|Algorithm|Tabelle|Abbildung|Abb\\.|Tableau|Tabla|Tabella|Tabela|Tabel"
    "|Figura|Figuur|Таблица|Рисунок|Рис\\.|表|图|図"
)
CAPTION = rf"(?:{_NAMES}) ?(?:[A-Z]?\d++(?:\.\d++)*+|[IVX]++)(?: ?[.:|–—]| [A-ZА-Я]|\r?\n)"
"""How one starts. `Table 2 shows` is prose."""
