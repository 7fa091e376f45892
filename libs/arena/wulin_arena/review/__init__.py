"""Why a fighter lost: pure integer folds of recordings.

`defence`, `offence` and `casts` watch a match and note incidents, each with a cost in HP. `match`
sums them into one match's review, and `patterns` compares the reviews of many.
"""
