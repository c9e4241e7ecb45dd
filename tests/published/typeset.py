"""Random results tables, typeset by pdflatex among prose, and what each should be read as."""

import logging
import random
import re
import subprocess
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler

from arpm_bench.errors import InputError
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_bare_table

_NAMES = """iris, wine, glass, sonar, breast cancer, monks 1, monks 2, CIFAR-10, kin8nm, heart (statlog), dna,
    Letter, 20 News, pima, vowel, Fashion-MNIST, a9a, cpu act, tic-tac-toe, w8a, Ozone, Q2;
    SVM, kNN, C4.5, Random forest, MLP, 1-NN, XGBoost, Ours, LDA, GP-ARD, Naive Bayes, ELM, Z3, AdaBoost.M1"""
DATASETS, METHODS = (re.split(r",\s+", names.strip()) for names in _NAMES.split(";"))
VARIANTS = [["lin", "rbf"], ["10", "50", "100"], ["small", "base", "large"], ["k=1", "k=5"]]
PROSE = """we compare the method with its rivals on all of these data sets and report that it wins in 12 of 15
    cases by 3.5 points as Table 2 shows for a depth of 4 while the error falls from 21.4 to 18.9 with more
    training"""
SPREADS = [
    "{mean}",
    "{mean}",
    r"{mean} $\pm$ {sd}",
    r"{mean}$\pm${sd}",
    "{mean} ({sd})",
    r"{mean}$_{{\pm {sd}}}$",
    r"{mean}{{\scriptsize\,$\pm$\,{sd}}}",
]
MARKS = [r"$^*$", r"$^\dagger$", r" $\bullet$", r"$\circ$", "*", r"$^{\dagger\ddagger}$"]
PREAMBLE = r"""\documentclass{article}\usepackage{booktabs,graphicx}
\setlength{\textwidth}{6.8in}\setlength{\oddsidemargin}{-.15in}
\setlength{\textheight}{9in}\setlength{\topmargin}{-.5in}
\newsavebox{\tab}\newcommand{\fit}[1]{\sbox{\tab}{#1}%
\ifdim\wd\tab>\linewidth\resizebox{\linewidth}{!}{\usebox{\tab}}\else\usebox{\tab}\fi}
\pagestyle{myheadings}\markright{A study of 12 methods}\begin{document}
"""


@dataclass(frozen=True)
class Made:
    source: str
    figures: dict
    """The mean and the spread as printed, by data set and method."""
    methods_in: str
    is_wide: bool


def _header(chance, names, may_group):
    """Give the headings as (group, names under it); a group may be empty."""
    style = chance.choice(["flat", "flat", "repeated", "distinct"]) if may_group else "flat"
    if style == "repeated":
        variants = chance.choice(VARIANTS)
        return [(name, variants) for name in names[: chance.randint(2, 3)]]
    if style == "flat":
        return [("", [name]) for name in names]
    groups = [(name, variants) for name, variants in zip(names, chance.sample(VARIANTS, 2), strict=False)]
    return [("", [name]) for name in names[2 : 2 + chance.randint(0, 2)]] + groups


def make_table(seed):
    chance = random.Random(seed)
    methods_in = chance.choice(["columns", "columns", "rows"])
    if methods_in == "columns":
        down, across = (
            chance.sample(DATASETS, chance.randint(3, 12)),
            chance.sample(METHODS, chance.randint(2, 6)),
        )
    else:
        down, across = (
            chance.sample(METHODS, chance.randint(3, 8)),
            chance.sample(DATASETS, chance.randint(3, 6)),
        )
    groups = _header(chance, across, may_group=methods_in == "columns")
    across = [f"{group} {name}".strip() for group, names in groups for name in names]
    has_sizes = methods_in == "columns" and chance.random() < 0.2
    spread = chance.choice([*SPREADS, "column", "row"])
    width = 2 if spread == "column" else 1
    rules = chance.choice(["booktabs", "booktabs", "hline", "grid", "none"])
    top, middle, bottom = {
        "booktabs": (r"\toprule ", r"\midrule ", r"\bottomrule "),
        "none": ("", "", ""),
    }.get(rules, (r"\hline ",) * 3)
    corner = chance.choice(
        [
            "",
            "Data set" if methods_in == "columns" else "Method",
            "Dataset" if methods_in == "columns" else "Model",
        ]
    )
    labels = [corner, "$N$"] if has_sizes else [corner]

    source = top
    if any(group for group, _ in groups):
        spans = [rf"\multicolumn{{{len(names) * width}}}{{c}}{{{group}}}" for group, names in groups]
        source += " & ".join([""] * len(labels) + spans) + r" \\ "
        first = len(labels) + 1
        is_ruled = rules != "none" and chance.random() < 0.6
        for group, names in groups:
            last = first + len(names) * width - 1
            if group and is_ruled:
                source += (
                    rf"\cmidrule(lr){{{first}-{last}}} "
                    if rules == "booktabs"
                    else rf"\cline{{{first}-{last}}} "
                )
            first = last + 1
    names = [
        rf"\multicolumn{{2}}{{c}}{{{name}}}" if width == 2 else name for _, own in groups for name in own
    ]
    source += " & ".join(labels + names) + rf" \\ {middle}" + "\n"

    places = chance.randint(1, 4)
    low, high = chance.choice([(0, 40), (50, 100), (0.1, 1), (-3, 3)])
    gap_share, mark_share = chance.choice([0, 0, 0.12]), chance.choice([0, 0.2])
    gap, mark = chance.choice(["--", "---", "-", "n/a", "OOM", ""]), chance.choice(MARKS)
    figures = {}
    for index, name in enumerate(down):
        sizes = [str(chance.randint(101, 60000))] if has_sizes else []
        cells, under = [], []
        for place, other in enumerate(across):
            mean, sd = f"{chance.uniform(low, high):.{places}f}", f"{chance.uniform(0, high / 12):.{places}f}"
            if chance.random() < gap_share and place != index % len(across) and index:
                cells.append(rf"\multicolumn{{2}}{{c}}{{{gap}}}" if width == 2 else gap)
                under.append("")
                continue
            shown = mean.replace("-", "$-$")
            shown = rf"\textbf{{{shown}}}" if chance.random() < 0.2 else shown
            pattern = {"column": "{mean} & {sd}", "row": "{mean}"}.get(spread, spread)
            cells.append(pattern.format(mean=shown, sd=sd) + (mark if chance.random() < mark_share else ""))
            under.append(f"({sd})")
            key = (name, other) if methods_in == "columns" else (other, name)
            figures[key] = (float(mean), None if spread == "{mean}" else float(sd))
        source += " & ".join([name, *sizes, *cells]) + " \\\\\n"
        if spread == "row":
            source += " & ".join([""] * len(labels) + under) + " \\\\\n"
        source += r"\hline " if rules == "grid" and index < len(down) - 1 else ""
    if methods_in == "columns" and chance.random() < 0.3:
        ranks = [rf"\multicolumn{{{width}}}{{c}}{{{chance.uniform(1, 5):.2f}}}" for _ in across]
        source += middle + " & ".join(["Avg. rank", *[""] * has_sizes, *ranks]) + " \\\\\n"

    column = r"r@{$\,\pm\,$}l" if width == 2 else chance.choice("ccrl")
    columns = ["l", *["r"] * has_sizes, *[column] * len(across)]
    specification = f"|{'|'.join(columns)}|" if rules == "grid" else "".join(columns)
    size = chance.choice(["", "", r"\small", r"\footnotesize", r"\scriptsize", r"\sffamily"])
    tabular = rf"\fit{{{size}\setlength{{\tabcolsep}}{{{chance.choice([3, 4, 6, 6, 10])}pt}}"
    tabular += rf"\begin{{tabular}}{{{specification}}}{source}{bottom}\end{{tabular}}}}"
    caption = rf"\caption{{Results of the methods. {_prose(chance, 0, 30)}}}\label{{seed{seed}}}"
    body = caption + r"\smallskip" + tabular if chance.random() < 0.6 else tabular + caption
    return Made(body, figures, methods_in, is_wide=len(across) > 4 and chance.random() < 0.7)


def _prose(chance, fewest, most):
    return " ".join(chance.choices(PROSE.split(), k=chance.randint(fewest, most)))


def typeset(source, folder):
    """Run pdflatex on a document, and give the PDF."""
    (folder / "paper.tex").write_text(source)
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "paper.pdf"


def typeset_paper(seeds, folder):
    """Typeset a table for each seed, five in one column and then five in two. Give the PDF and the tables."""
    tables = {seed: make_table(seed) for seed in seeds}
    source = PREAMBLE
    for index, (seed, table) in enumerate(tables.items()):
        chance = random.Random(-seed)
        if index % 5 == 0:
            source += r"\clearpage" + (r"\twocolumn " if index % 10 else r"\onecolumn ")
        kind, place = ("table*", "t") if table.is_wide else ("table", chance.choice(["t", "h", "htb"]))
        source += rf"\section{{Experiments}} {_prose(chance, 40, 250)}" + "\n\n"
        source += (
            rf"\begin{{{kind}}}[{place}]\centering {table.source}\end{{{kind}}} {_prose(chance, 20, 200)}"
            + "\n\n"
        )
    path = typeset(source + r"\end{document}", folder)
    places = re.findall(r"newlabel\{seed(\d+)\}\{\{(\d+)\}\{(\d+)\}", (folder / "paper.aux").read_text())
    return path, {
        int(seed): (tables[int(seed)], Choices(table=number, page=int(page))) for seed, number, page in places
    }


def outcome(path, table, choices):
    """Read a table as a user would, who answers one question. Give how that went, and what was wrong."""
    log = BufferingHandler(100)
    logging.getLogger("arpm_bench.published").addHandler(log)
    try:
        for result in ("right", "right with the option asked for"):
            try:
                entries = read_bare_table(path, choices).entries
            except InputError as error:
                message = str(error)
                if "--part all" in message:
                    choices = replace(choices, part=["all"])
                elif "--methods-in-rows" in message:
                    choices = replace(choices, methods_in=table.methods_in)
                continue
            found = {
                (entry.dataset, entry.method): (
                    float(entry.numbers.mean),
                    None if entry.numbers.sd is None else float(entry.numbers.sd),
                )
                for entry in entries
                if entry.numbers
            }
            if found == table.figures:
                return result, ""
            # Only a warning that casts doubt on the result counts, not the list of what is left out.
            warnings = [record.getMessage() for record in log.buffer if record.levelno == logging.WARNING]
            is_warned = any(", so check" in warning or "which side" in warning for warning in warnings)
            difference = sorted(set(found.items()) ^ set(table.figures.items()), key=str)
            return "wrong with a warning" if is_warned else "wrong in silence", f"{difference[:4]} {warnings}"
        return "refused", message
    finally:
        logging.getLogger("arpm_bench.published").removeHandler(log)
