"""The protocol of a classifier, the table of models, and the rule that turns scores into decisions."""
