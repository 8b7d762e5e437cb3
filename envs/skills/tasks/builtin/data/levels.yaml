# What each difficulty changes, beside the patterns that it draws from. Ranges include both ends.
#   patterns: how many patterns a chain mixes
#   min_questions: the range from which a chain's minimum length is drawn
#   rows: the range of a table's length
#   distractors: columns that the question does not need, each a role and its flaws; a table gets two of them
easy:
  patterns: 1
  min_questions: [4, 6]
  rows: [10, 16]
  distractors: [category, count, person, flag]
normal:
  patterns: 2
  min_questions: [7, 9]
  rows: [16, 24]
  distractors: [category gaps, count gaps, amount gaps, person]
hard:
  patterns: 3
  min_questions: [10, 13]
  rows: [20, 30]
  distractors: [category dirty, amount gaps, later_date gaps, code dirty]
expert:
  patterns: 3
  min_questions: [14, 18]
  rows: [24, 34]
  distractors: [category dirty, amount gaps, later_date gaps, tags dirty]
