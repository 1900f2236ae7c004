# No neural network, so that it trains in seconds.
recipe: default.v1
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
    max_ngram: 2
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 300
  - name: CRFEntityExtractor
  - name: FallbackClassifier
    threshold: 0.7
policies:
  - name: RulePolicy
