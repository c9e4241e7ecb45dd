title: The R2SVM grid
extends: r2
datasets: [r2-small]
note: These are the 20 smaller sets. --dataset r2-all adds pendigits, satimage and segment.
methods: {R2ELM: null, R2_1+SVM: null, R2*SVM: null, R2*_1+SVM: null, ELM+SIG: null}
claims:
  - says: "Hypothesis 1: R2SVM is weak where a linear model is weak"
    spearman: {x: "`SVM` / `SVM+RBF`", y: "`R2SVM` / `SVM+RBF`", paper: 0.9}
  - says: "Hypothesis 2 as computed: R2SVM does better on a low-dimensional manifold"
    spearman: {x: (d - M) / d, y: "`R2SVM` / `SVM+RBF`", paper: 0.7}
  - says: "Hypothesis 2 as worded: R2SVM's accuracy rises with d - M"
    spearman: {x: d - M, y: "`R2SVM`"}
    expect: fails
