"""The meaning of the short words that a report prints."""

import re
from collections.abc import Iterable

from arpm_bench.report.wording import sentence
from arpm_bench.results.tables import Results

FACT_MEANINGS = {
    "N": "the number of rows",
    "d": "the number of features",
    "K": "the number of classes",
    "M": "the number of principal components that hold 0.95 of the variance",
}
_TERMS = {"rho": "Spearman's rank correlation over the data sets", **FACT_MEANINGS}


def glossary(results: Results, texts: Iterable[str]) -> list[str]:
    """Explain the known terms that the texts use, ours and the config's, in one paragraph or none."""
    config, text = results.record.config, " ".join(texts)
    terms = {term: meaning for term, meaning in _TERMS.items() if term not in config.methods} | config.terms
    used = [term for term in terms if re.search(rf"(?<![\w-]){re.escape(term)}(?![\w-])", text)]
    return [" ".join(sentence(f"{term}: {terms[term]}") for term in used)] if used else []
