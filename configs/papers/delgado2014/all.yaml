extends: delgado2014
title: Fernández-Delgado and others (2014), among all 179 classifiers

published:
  url: http://persoal.citius.usc.es/manuel.fernandez.delgado/papers/jmlr/results.txt
  content: "ef3f0339df6a7fb6f4919f0d7140a5a0"
  mirror: delgado/results.txt
  reader: read_results.py
  source: Fernández-Delgado and others (2014), the authors' results file, verified by the figures of a public copy
  rivals: true
  benchmark:
    name: Delgado
    caveat: The stored methods that have parameters were tuned on rows that include the test rows.
    well_known: [parRF_caret, rf_caret, rforest_R, svm_C, svmLinear_caret, elm_kernel_matlab, avNNet_caret,
      MultilayerPerceptron_weka, C5.0_caret, adaboost_R, J48_weka, rpart_R, knn_R, lda_R, Logistic_weka,
      NaiveBayes_weka]
