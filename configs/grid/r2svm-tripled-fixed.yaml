title: The R2*_1+SVM grid
extends: r2
datasets: [r2-small]
note: These are the 20 smaller sets. --dataset r2-all adds pendigits, satimage and segment.
methods: {R2SVM: null, R2ELM: null, R2_1+SVM: null, R2*SVM: null, ELM+SIG: null}
claims:
  - says: "Hypothesis 1: R2*_1+SVM is weak where a linear model is weak"
    spearman: {x: "`SVM` / `SVM+RBF`", y: "`R2*_1+SVM` / `SVM+RBF`"}
  - says: "Hypothesis 2 as computed: R2*_1+SVM does better on a low-dimensional manifold"
    spearman: {x: (d - M) / d, y: "`R2*_1+SVM` / `SVM+RBF`"}
    expect: fails
  - says: "Hypothesis 2 as worded: R2*_1+SVM's accuracy rises with d - M"
    spearman: {x: d - M, y: "`R2*_1+SVM`"}
    expect: fails
