title: Breiman (2001), Random Forests, Table 2

datasets:
  - glass
  - {name: breast_cancer, label: breast cancer}
  - diabetes
  - sonar
  - vowel
  - ionosphere
  - vehicle
  - {name: german_credit, label: german credit}
  - image
  - ecoli
  - votes
  - liver
  - letters
  - sat-images
  - {name: waveform, generator: {object: synthetic.waveform, train: 300, test: 3000}, cv: {repeats: 50}}
  - {name: twonorm, generator: {object: synthetic.twonorm, train: 300, test: 3000}, cv: {repeats: 50}}
  - {name: threenorm, generator: {object: synthetic.threenorm, train: 300, test: 3000}, cv: {repeats: 50}}
  - {name: ringnorm, generator: {object: synthetic.ringnorm, train: 300, test: 3000}, cv: {repeats: 50}}

metric: error
cv: {holdout: 0.1, repeats: 100, stratified: false}

control: Selection

methods:
  # The size of the trees is a guess. A full tree makes no error on its training rows, which ends boosting.
  Adaboost:
    estimator: sklearn.ensemble.AdaBoostClassifier
    params:
      n_estimators: 50
      estimator: {estimator: sklearn.tree.DecisionTreeClassifier, params: {min_samples_split: 10}}
  # One input at each node, or int(log2 d + 1): that is 5 for d from 16 to 31.
  Selection:
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {n_estimators: 100}
    grid: {max_features: [1, 5]}
    select: oob
    per_dataset:
      ecoli: {grid: {max_features: [1, 3]}}
      liver: {grid: {max_features: [1, 3]}}
      glass: {grid: {max_features: [1, 4]}}
      breast_cancer: {grid: {max_features: [1, 4]}}
      diabetes: {grid: {max_features: [1, 4]}}
      vowel: {grid: {max_features: [1, 4]}}
      sonar: {grid: {max_features: [1, 6]}}
      ionosphere: {grid: {max_features: [1, 6]}}
      sat-images: {grid: {max_features: [1, 6]}}
  Single input:
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {n_estimators: 100, max_features: 1}

published:
  path: published.csv
  source: >-
    Breiman (2001), Table 2, second-hand: from lecture notes, with which three other transcriptions agree
    where they overlap
  values: error
  unit: percent
  ignore: [zip-code, One tree]

quick:
  datasets: [sat-images, twonorm]
  methods: [Single input]

claims:
  - says: Forests with random inputs compare favourably with Adaboost
    compare: {method: Selection, is: better, than: [Adaboost], across: most}
  - says: A single random input at each node does about as well as the chosen number
    compare: {method: Single input, is: not_worse, than: [Selection], within: 1, across: most}
