"""The words by which papers head their rows and columns."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from arpm_bench.metrics import METRICS, Metric

Heads = Literal["datasets", "methods", "metrics", "numbering", "repeats", "scores", "spreads"]
LabelKind = Literal["size", "aside", "summary", "measure", "name"]
NAMES = ("datasets", "methods")
TITLE = re.compile(r"#.|(Table|TABLE|Tab\.) ?[\dIVX]+\b")

_HEADINGS: dict[Heads, str] = {
    "datasets": r"(data ?sets?|data|data ?bases?|(task|problem|benchmark|domain)s?)( names?)?",
    "methods": r"((method|model|classifier|regressor|algorithm|estimator|learner|system|technique)s?"
    r"|approach(es)?)( names?)?",
    "metrics": r"metrics?|measure",
    "numbering": r"|n|no|nr|num|number|id|idx|index|row|iters|unnamed 0",
    "repeats": r"((cv|outer) )?(fold|repeat|rep|repetition|run|seed)( id)?",
    "scores": r"(mean |test )?(mean|score|value|result|acc|accuracy|err|error|error rate)( mean)?",
    "spreads": r"(.* )?(sd|s d|std|stdev|std ?dev|st dev|standard deviation)|\u03c3",
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ERRORS = _words("err error errors incorrect misclassification")
ACCURACIES = _words("acc accuracy accuracies correct")
LOSSES = ERRORS | _words("""mse rmse nrmse mae mape smape nll nlpd loss logloss brier ece crps fpr fid ppl
    perplexity""")
_GAINS = ACCURACIES | _words("""auc auroc auprc aupr aucpr roc ap f1 fscore precision prec recall rec tpr oa
    sensitivity sens specificity spec mcc kappa ll lpd likelihood r2 nmi ari gmean bacc ndcg mrr bleu rouge
    psnr ssim iou miou dice purity""")
MEASURES = LOSSES | _GAINS | _words("hamming train training test testing val valid validation")
EXTREMES = _words("best worst min max")
AVERAGES = _words("mean means average averages avg ave aver median overall")
_SUMMARIES = EXTREMES | AVERAGES | {"total", "sum"}
_COMPARISONS = _words("""rank ranks ranking rankings win wins won tie ties losses draws wtl friedman
    wilcoxon nemenyi holm pvalue significance sig improvement improv impr imp gain diff difference delta δ
    speedup sd std stdev deviation variance count counts better worse""")
_COSTS = _words("""time times runtime cpu seconds sec memory params parameters flops epochs iterations ir
    imbalance""")
_SIZES = _words("""size sizes samples sample instances inst examples ex patterns points rows cases obs
    observations records features feature feat feats attributes attribute attr attrs att atts variables vars
    dim dims dimension dimensions dimensionality inputs classes class cl labels length year""")
_QUALIFIERS = _words("""no nr num number n of the on over all across in per vs data set sets dataset
    datasets score scores value values rate ratio measure log negative neg squared square absolute abs root
    macro micro weighted balanced top classification prediction predictive percent relative rel geometric
    geom geo harmonic arithmetic normalized normalised standard dev running s results performance""")
# By the metric's name, with some that are not ours. A phrase stands before any shorter one within it.
_METRIC_PHRASES = {
    "nrmse": r"nrmse|normali[sz]ed rmse",
    "rmse": r"root mean squared? error|rms error|rmse",
    "mse": r"squared? error|mse",
    "mape": r"absolute percentage error|s?mape",
    "mae": r"abs(olute)? (error|deviation)|mae",
    "r2": r"r2|r squared",
    "log_loss": r"log ?loss|cross entropy|nll",
    "brier": r"brier",
    "crps": r"crps",
    "ece": r"calibration error|ece",
    "balanced_accuracy": r"bal(anced)? acc(uracy|uracies)?|accuracy balanced|bacc",
    "average_precision": r"(average|avg) precision|pr auc|auc ?pr|auprc?",
    "roc_auc": r"auroc|auc",
    "f1_macro": r"macro f ?1|f ?1( score)? macro",
    "f1": r"f ?1|f ?score|f measure",
    "mcc": r"mcc",
    "kappa": r"kappa",
    "precision": r"precision",
    "recall": r"recall|sensitivity",
    "specificity": r"specificity",
    "accuracy": r"acc|accuracy|accuracies",
    "error": r"err|error|misclassification",
}
_COMPARISON = re.compile(r"p ?val(ue)?s?|w ?[td] ?l|w l( [td])?|(wins? )(ties? |draws? )?loss(es)?( ties?)?")
DOUBTFUL_STARTS = _SUMMARIES | _COMPARISONS | {"normalized", "normalised", "relative", "all"}
NEVER_A_NAME = re.compile(
    r"^(means?|medians?|totals?|overall)\b|\b(ave|aver|averages?|avg|rank(ing)?s?|wins?|friedman|times?|runtime"
    r"|sec|seconds|best|worst|min|max|sd|std|stdev|deviation)\b"
)
"""After another word, as in "Geometric mean", the first ones may name a way to combine classifiers."""

# Only to tell which side of a table holds what; a name that is missing here costs a question at worst.
DATASETS = _words("""abalone adult airfoil anneal appendicitis arrhythmia audiology australian autos
    balance banana bank banknote boston breast bupa california cancer car cifar citeseer cleveland colic
    concrete cora covertype covtype credit dermatology diabetes digits dna ecoli energy fashion german glass
    haberman heart hepatitis higgs housing imagenet imdb ionosphere iris isolet kin8nm letter liver
    lymphography madelon magic mnist monk monks mushroom musk naval nursery optdigits pendigits phoneme pima
    protein pubmed reuters ringnorm satellite satimage seeds segment shuttle sonar soybean spambase splice
    svhn thyroid titanic twonorm adiac arrowhead beef coffee ecg200 gunpoint wafer usps vehicle vote vowel
    waveform wdbc wine wisconsin yacht yeast zoo""")
METHODS = _words("""adaboost bagging baseline bayes bert boosting c4.5 cart catboost cnn dropout dt dtw elm
    ensemble forest gbdt gbm gcn gnb gp j48 knn lasso lda lgbm lightgbm linear logistic logreg lr lstm mlp
    naive naivebayes nb neural nn ols ours proposed qda randomforest rbf regression resnet rf ridge rnn
    rocket minirocket inceptiontime hc2 boss tsf rotf smo svc svm svr transformer tree trees xgb xgboost""")


def plain_name(name: str) -> str:
    """Give a heading in lower case, without punctuation or a unit in brackets."""
    return " ".join(re.sub(r"[(\[].*?[)\]]|[\W_]", " ", name.replace("^", "")).casefold().split())


@lru_cache(maxsize=2**14)
def plain_spelling(name: str) -> str:
    """Give a name without what two spellings of it differ in."""
    return re.sub(r"[\s_^↑↓\u2010-\u2014-]", "", unicodedata.normalize("NFKC", name)).casefold()


@lru_cache(maxsize=2**14)
def heads(heading: str) -> Heads | None:
    """Tell what a heading says that its column holds: "Data set" heads datasets, and "SVM (sd)" spreads."""
    if heading == "±" or re.fullmatch(_HEADINGS["spreads"], plain_name(re.sub("[()]", " ", heading))):
        return "spreads"
    return next((key for key, usual in _HEADINGS.items() if re.fullmatch(usual, plain_name(heading))), None)


@lru_cache(maxsize=2**14)
def kind(label: str) -> LabelKind:
    """Tell what a label's words name: "#Features", "Avg. rank", "Mean acc.", "Test error", or else a name."""
    plain = plain_name(label)
    own = {word for word in plain.split() if not word.isdigit()}

    def made_of(core: frozenset[str], others: Iterable[str]) -> bool:
        return bool(own & core) and own <= core | _QUALIFIERS | set(others)

    measures = MEASURES | {"f", "map"}
    if re.match(r"#(?!\d+$)", label) or made_of(_SIZES, _words("train training test total input d")):
        return "size"
    is_comparison = _COMPARISON.fullmatch(plain) or label in _words("p λ \u03b3 \u03b1 η ε")
    if is_comparison or made_of(_COMPARISONS | _COSTS, _SUMMARIES | measures | {"p"}):
        return "aside"
    if made_of(_SUMMARIES, measures) and not named_metric(label):
        return "summary"
    return "measure" if plain != "f" and made_of(measures, _SUMMARIES | {"g", "pr"}) else "name"


def heads_names(heading: str) -> bool:
    return heads(heading) in NAMES


def is_statistic(label: str) -> bool:
    """Whether a label says what the figures are, and not whose."""
    return kind(label) in ("summary", "measure")


def is_measure(label: str) -> bool:
    """Whether a label says what was measured, as "Test error (%)" and "Mean acc." do."""
    return kind(label) == "measure" or (kind(label) == "summary" and mentions(label, MEASURES))


def mentions(text: str, known: frozenset[str]) -> bool:
    """Whether a text has one of these words. A standard error is no error."""
    text = re.sub(r"(standard|std\.?) err\w*", "", text.casefold())
    return any(known.intersection(re.findall(word, text)) for word in ("[a-z]+", "[a-z0-9]+", r"\w+\.\d"))


def direction(label: str) -> int:
    """Give 1 if a label says that higher is better, -1 if lower, else 0. An arrow wins over a name."""
    if "↑" in label or "↓" in label:
        return ("↑" in label) - ("↓" in label)
    label = unicodedata.normalize("NFKC", label).replace("^", "")
    sign = mentions(label, _GAINS) - mentions(label, LOSSES)
    return -sign if re.search(r"(?i)\bneg(ative)?[\W_]|^1 ?[-\u2212]", label) else sign


def directions_differ(labels: Iterable[str]) -> bool:
    return {-1, 1} <= set(map(direction, labels))


def around_measure(heading: str) -> tuple[str, str] | None:
    """Split a name from the metric within it: "Net Test LL (old)" gives "Net (old)" and "Test LL"."""
    found = [word for word in re.finditer(r"[^\W_]+", heading) if word[0].casefold() in MEASURES]
    start, end = (found[0].start(), found[-1].end()) if found else (0, 0)
    name = f"{heading[:start].rstrip(' _/-(')} {heading[end:].lstrip(' _/-)')}".strip()
    return (name, heading[start:end]) if plain_name(name) and direction(heading[start:end]) else None


def metrics_in(text: str) -> set[str]:
    """Name the metrics that a text mentions. "Mean squared error" mentions mse, and not the error rate."""
    text = unicodedata.normalize("NFKC", text).replace("^", "").casefold()
    text = re.sub(r"(standard|std) err\w*|error bar", "", " ".join(re.findall(r"[^\W_]+", text)))
    found = set()
    for name, phrase in _METRIC_PHRASES.items():
        text, count = re.subn(rf"\b({phrase})s?\b", "", text)
        if count:
            found.add(name)
    return found


@lru_cache(maxsize=2**14)
def bracketed_metric(name: str) -> str:
    """Give the metric in a data set's name: "RMSE" for "yacht (RMSE)", and nothing for "wine (red)"."""
    for match in re.finditer(r"[(\[]([^][()]*)", name):
        inside = match[1].strip()
        if metrics_in(inside) - {"error"} or (is_measure(inside) and direction(inside)):
            return inside
    return ""


def named_metric(heading: str) -> Metric | None:
    """Give the metric whose name or title the heading is, or has in brackets."""
    spellings = {plain_spelling(plain_name(heading)), *map(plain_spelling, re.findall(r"\((.*?)\)", heading))}
    for metric in METRICS.values():
        if spellings & {plain_spelling(metric.name), plain_spelling(plain_name(metric.title))}:
            return metric
    return None
