"""Tables as LaTeX, to \\input into a document that loads booktabs and longtable."""

import re
from collections.abc import Iterator, Sequence

from dashboard.runs.tables import Table

# Past this many rows a table may not fit on one page.
LONG_TABLE_ROWS = 40
ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # Brackets and stars would be read as options of the \\ or the rule before them.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "\N{EN DASH}": r"\textendash{}",
    }
)


def escaped(text: str) -> str:
    one_line = " ".join(text.split())
    # Two hyphens would be joined into a dash.
    return re.sub("-(?=-)", "-{}", one_line.translate(ESCAPES))


def latex_tables(tables: Sequence[Table], subject: str, remarks: Sequence[str]) -> str:
    """`subject` goes into every caption, and `remarks` into comments at the top."""
    lines = [r"% Needs \usepackage{booktabs,graphicx,longtable}."]
    lines += [f"% {escaped(remark)}" for remark in remarks]
    for table in tables:
        if table.rows:
            lines += ["", *_table(table, subject)]
    return "\n".join(lines) + "\n"


def _table(table: Table, subject: str) -> Iterator[str]:
    title = re.sub(r"^Table \d+: ", "", table.title)
    caption = escaped(f"{title[0].upper()}{title[1:]}. {subject}. {table.note}")
    alignment = "".join("r" if column.is_number else "l" for column in table.columns)
    head = [r"\toprule", *_headings(table), r"\midrule"]
    body = [
        _row(["" if row.continues else row.name, *(text for _, text in row.cells)])
        for row in table.shown_rows
    ]
    if len(body) > LONG_TABLE_ROWS:
        yield rf"{{\footnotesize\setlength{{\tabcolsep}}{{3pt}}\begin{{longtable}}{{{alignment}}}"
        yield from [rf"\caption{{{caption}}} \\", *head, r"\endfirsthead", *head, r"\endhead"]
        yield from [*body, r"\bottomrule", r"\end{longtable}}"]
    else:
        yield from [r"\begin{table}[htbp]", r"\centering", rf"\caption{{{caption}}}"]
        yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield from [rf"\begin{{tabular}}{{{alignment}}}", *head, *body, r"\bottomrule"]
        yield from [r"\end{tabular}}", r"\end{table}"]


def _headings(table: Table) -> Iterator[str]:
    if table.groups:
        cells, rules, first = [], [], 1
        for name, span in table.groups:
            cells.append(rf"\multicolumn{{{span}}}{{c}}{{{escaped(name)}}}")
            if name:
                rules.append(rf"\cmidrule(lr){{{first}-{first + span - 1}}}")
            first += span
        yield " & ".join(cells) + r" \\"
        yield " ".join(rules)
    yield _row([column.title for column in table.columns])


def _row(texts: Sequence[str]) -> str:
    return " & ".join(map(escaped, texts)) + r" \\"
