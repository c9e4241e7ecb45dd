"""The words by which papers head their rows and columns."""

import re
import unicodedata

from arpm_bench.metrics import METRICS, Metric


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DATASET_HEADING = re.compile(r"(data ?sets?|data|data ?bases?|(task|problem|benchmark|domain)s?)( names?)?")
METHOD_HEADING = re.compile(
    r"((method|model|classifier|regressor|algorithm|estimator|learner|system|technique)s?|approach(es)?)"
    r"( names?)?"
)
TITLE = re.compile(r"#.|(Table|TABLE|Tab\.) ?[\dIVX]+\b")
NUMBERING = re.compile(r"|n|no|nr|num|number|id|idx|index|row|unnamed 0")
SPREAD = re.compile(r"(.* )?(sd|s d|std|stdev|std ?dev|st dev|standard deviation)")
SCORE = re.compile(r"(mean |test )?(mean|score|value|result|acc|accuracy|err|error|error rate)( mean)?")

_ERRORS = _words("err error errors incorrect misclassification")
_LOSSES = _ERRORS | _words("mse rmse nrmse mae mape smape nll nlpd loss logloss brier ece crps")
_ACCURACIES = _words("acc accuracy accuracies correct")
_MEASURES = (
    _LOSSES
    | _ACCURACIES
    | _words("""auc auroc auprc aupr aucpr roc ap map f f1 fscore precision prec recall rec sensitivity sens
    specificity spec mcc kappa ll lpd likelihood r2 nmi ari gmean bacc tpr fpr ndcg mrr oa hamming bleu
    rouge psnr ssim iou miou dice fid perplexity ppl purity train training test testing val valid
    validation""")
)
_EXTREMES = _words("best worst min max")
_AVERAGES = _words("mean means average averages avg ave aver median overall")
_SUMMARIES = _EXTREMES | _AVERAGES | {"total", "sum"}
_SURE_FIRST_WORDS = _words("mean means median medians total totals overall")
"""After another word, as in "Geometric mean", these may name a way to combine classifiers."""
_SURE_WORDS = _words("average averages avg ave aver rank ranks ranking rankings win wins friedman")
_COMPARISONS = _words("""rank ranks ranking rankings win wins won tie ties losses draws wtl friedman
    wilcoxon nemenyi holm pvalue significance sig improvement improv impr imp gain diff difference delta δ
    speedup sd std stdev deviation variance count counts better worse""")
_COSTS = _words(
    "time times runtime cpu seconds sec memory params parameters flops epochs iterations ir imbalance"
)
_SIZES = _words("""size sizes samples sample instances inst examples ex patterns points rows cases obs
    observations records features feature feat feats attributes attribute attr attrs att atts variables vars
    dim dims dimension dimensions dimensionality inputs classes class cl labels length year""")
_QUALIFIERS = _words("""no nr num number n of the on over all across in per vs data set sets dataset
    datasets score scores value values rate ratio measure log negative neg squared square absolute abs root
    macro micro weighted balanced top classification prediction predictive percent relative rel geometric
    geom geo harmonic arithmetic normalized normalised standard dev running s results performance""")
_SYMBOLS = _words("p λ \u03b3 \u03b1 η ε")
_COMPARISON = re.compile(r"p ?val(ue)?s?|w ?[td] ?l|w l( [td])?|(wins? )(ties? |draws? )?loss(es)?( ties?)?")

# Only to tell which side of a table holds what; a name that is missing here costs a question at worst.
_DATASETS = _words("""abalone adult airfoil anneal appendicitis arrhythmia audiology australian autos
    balance banana bank banknote boston breast bupa california cancer car cifar citeseer cleveland colic
    concrete cora covertype covtype credit dermatology diabetes digits dna ecoli energy fashion german glass
    haberman heart hepatitis higgs housing imagenet imdb ionosphere iris isolet kin8nm letter liver
    lymphography madelon magic mnist monk monks mushroom musk naval nursery optdigits pendigits phoneme pima
    protein pubmed reuters ringnorm satellite satimage seeds segment shuttle sonar soybean spambase splice
    svhn thyroid titanic twonorm adiac arrowhead beef coffee ecg200 gunpoint wafer usps vehicle vote vowel
    waveform wdbc wine wisconsin yacht yeast zoo""")
_METHODS = _words("""adaboost bagging baseline bayes bert boosting cart catboost cnn dropout dt dtw elm
    ensemble forest gbdt gbm gcn gnb gp j48 knn lasso lda lgbm lightgbm linear logistic logreg lr lstm mlp
    naive naivebayes nb neural nn ols ours proposed qda randomforest rbf regression resnet rf ridge rnn
    rocket minirocket inceptiontime hc2 boss tsf rotf smo svc svm svr transformer tree trees xgb xgboost""")


def plain_name(name: str) -> str:
    """A heading in lower case, without punctuation or a unit in brackets."""
    return " ".join(re.sub(r"[(\[].*?[)\]]|[\W_]", " ", name.replace("^", "")).casefold().split())


def fold(name: str) -> str:
    """A name without what two spellings of it differ in."""
    return re.sub(r"[\s_^\u2010-\u2014-]", "", unicodedata.normalize("NFKC", name)).casefold()


def heads_datasets(heading: str) -> bool:
    return bool(DATASET_HEADING.fullmatch(plain_name(heading)))


def heads_methods(heading: str) -> bool:
    return bool(METHOD_HEADING.fullmatch(plain_name(heading)))


def heads_names(heading: str) -> bool:
    return heads_datasets(heading) or heads_methods(heading)


def is_spread(heading: str) -> bool:
    return heading in ("±", "\u03c3") or bool(SPREAD.fullmatch(plain_name(re.sub(r"[()]", " ", heading))))


def is_measure(heading: str) -> bool:
    """Whether it says what was measured, as "Test error (%)" does."""
    lone_letter = plain_name(heading) == "f"
    return not lone_letter and _made_of(heading, _MEASURES, _SUMMARIES | {"g", "pr"})


def is_summary(heading: str) -> bool:
    """Whether it sums up other rows or columns, as "Mean acc." does."""
    return _made_of(heading, _SUMMARIES, _MEASURES) and not named_metric(heading)


def is_average(heading: str) -> bool:
    """Whether it names a figure that must lie between those that it sums up."""
    return _mentions(heading, _AVERAGES)


def is_never_a_name(heading: str) -> bool:
    """Whether a heading that sounds like no score is beyond doubt, as "Mean acc.", "Std" and "Rank" are."""
    leads = plain_name(heading).partition(" ")[0] in _SURE_FIRST_WORDS
    return leads or _mentions(heading, _SURE_WORDS) or is_spread(heading) or is_extreme(heading)


def is_extreme(heading: str) -> bool:
    """Whether it is "Best" or the like, which may also be a method."""
    return _made_of(heading, _EXTREMES, _MEASURES)


def is_statistic(heading: str) -> bool:
    """Whether it says what the figures are, and not whose."""
    return is_measure(heading) or is_summary(heading)


def is_aside(heading: str) -> bool:
    """Whether it heads ranks, counts of wins, tests, costs or tuned parameters."""
    if heading in _SYMBOLS:
        return True
    others = _SUMMARIES | _MEASURES | {"p"}
    return bool(_COMPARISON.fullmatch(plain_name(heading))) or _made_of(
        heading, _COMPARISONS | _COSTS, others
    )


def is_size(heading: str) -> bool:
    """Whether it heads a count of rows, features or classes."""
    return bool(re.match(r"#(?!\d+$)", heading)) or _made_of(
        heading, _SIZES, _words("train training test total input d")
    )


def starts_like_summary(heading: str) -> bool:
    first_word = plain_name(heading).partition(" ")[0]
    return first_word in _SUMMARIES | _COMPARISONS | {"normalized", "normalised", "relative", "all"}


def mentions_measure(text: str) -> bool:
    return _mentions(text, _MEASURES - {"f", "map"})


def like_dataset(name: str) -> bool:
    return _mentions(name, _DATASETS)


def like_method(name: str) -> bool:
    return _mentions(name, _METHODS) or fold(name).startswith("c4.5")


def says_errors(text: str) -> bool:
    return _mentions(re.sub(r"(?i)(standard|std\.?) err\w*", "", text), _ERRORS)


def says_accuracy(text: str) -> bool:
    return _mentions(text, _ACCURACIES)


def says_lower_is_better(text: str) -> bool:
    return says_errors(text) or _mentions(text, _LOSSES - _ERRORS | {"time", "runtime"}) or "↓" in text


def named_metric(heading: str) -> Metric | None:
    """The metric whose name or title the heading is, or has in brackets."""
    spellings = {fold(plain_name(heading)), *map(fold, re.findall(r"\((.*?)\)", heading))}
    for metric in METRICS.values():
        if spellings & {fold(metric.name), fold(plain_name(metric.title))}:
            return metric
    return None


def metrics_mentioned(caption: str) -> list[Metric]:
    """The metrics that a sentence names. "Mean squared error" does not name the error rate as well."""
    text = re.sub(r"(standard|std) err\w*", "", " ".join(re.findall(r"[^\W_]+", caption.casefold())))
    text = text.replace("misclassification rate", "error rate")
    phrases = {
        plain_name(phrase): metric for metric in METRICS.values() for phrase in (metric.name, metric.title)
    }
    mentioned = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        text, count = re.subn(rf"\b{re.escape(phrase)}s?\b", "", text)
        if count:
            mentioned[phrases[phrase].name] = phrases[phrase]
    return list(mentioned.values())


def _made_of(heading: str, core: frozenset[str], others: frozenset[str]) -> bool:
    """Whether the heading has one of the core words, and besides those only words that qualify them."""
    words = {word for word in plain_name(heading).split() if not word.isdigit()}
    return bool(words & core) and words <= core | others | _QUALIFIERS


def _mentions(text: str, known: frozenset[str]) -> bool:
    text = text.casefold()
    return not known.isdisjoint(re.findall(r"[a-z]+", text) + re.findall(r"[a-z0-9]+", text))
