"""Whether the rules can have made a history: the services' own folds, run again."""
