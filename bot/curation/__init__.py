"""Looking after the training data and the labeling functions, apart from how Slack shows it."""
