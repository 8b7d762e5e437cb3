# Mutants that give the reference's answer on every table that their question allows. Each entry has a reason,
# and under `mutants` the names that mutation.py gives to them, by pattern.
- reason: The order of the groups or counts is not part of the answer, or a later step sets it.
  mutants:
    beat: [groupby with sort=False]
    best: [groupby with sort=False]
    days: [groupby with sort=False]
    dups: [groupby with sort=False]
    fill: [groupby with sort=False]
    freq: [value_counts with sort=False]
    grid: [groupby with sort=False, value_counts with sort=False]
    hist: [value_counts with sort=False]
    holes: [groupby with sort=False]
    host: [value_counts with sort=False]
    idle: [groupby with sort=False, groupby with sort=False (2)]
    kids: [groupby with sort=False]
    last: [groupby with sort=False]
    mode: [groupby with sort=False]
    next: [groupby with sort=False, groupby with sort=False (2)]
    part: [groupby with sort=False]
    pct: [groupby with sort=False]
    peak: [value_counts with sort=False]
    rank: [groupby with sort=False]
    read: [value_counts with sort=False]
    run: [groupby with sort=False]
    tags: [value_counts with sort=False]
    tidy: [value_counts with sort=False]
    tied: [groupby with sort=False]
    wide: [groupby with sort=False]

- reason: The keys already come in ascending order.
  mutants:
    streak: [groupby with sort=False]

- reason: The key is never missing, since its column is complete or its gaps were filled or dropped before.
  mutants:
    beat: [groupby with dropna=False]
    best: [groupby with dropna=False]
    days: [groupby with dropna=False]
    fill: [groupby with dropna=False]
    freq: [value_counts with dropna=False]
    grid: [groupby with dropna=False, value_counts with dropna=False]
    holes: [groupby with dropna=False]
    idle: [groupby with dropna=False, groupby with dropna=False (2)]
    last: [groupby with dropna=False]
    mode: [groupby with dropna=False]
    next: [groupby with dropna=False, groupby with dropna=False (2)]
    part: [groupby with dropna=False]
    pct: [groupby with dropna=False]
    rank: [groupby with dropna=False]
    run: [groupby with dropna=False]
    streak: [groupby with dropna=False]
    tidy: [value_counts with dropna=False]
    tied: [groupby with dropna=False]
    wide: [groupby with dropna=False]

- reason: No value is missing at that point, since the column is complete or its gaps were dealt with before.
  mutants:
    best: [size to count]
    carry: [sort_values with na_position='first']
    ends: [sort_values with na_position='first']
    five: [mean with skipna=False]
    freq: [sort_values with na_position='first']
    high: [cummax with skipna=False]
    holes: [mean with skipna=False]
    jump: [sort_values with na_position='first']
    last: [sort_values with na_position='first']
    late: [sort_values with na_position='first']
    lift: [mean with skipna=False, mean with skipna=False (2)]
    long: [sort_values with na_position='first']
    mode: [max with skipna=False]
    most: [sort_values with na_position='first', sum with min_count=1, sum with skipna=False]
    next: [max with skipna=False]
    over: [sort_values with na_position='first', mean with skipna=False]
    part: [max with skipna=False]
    pct: [sum with min_count=1, sum with min_count=1 (2), sum with skipna=False, sum with skipna=False (2)]
    peak: [max with skipna=False]
    roll: [sort_values with na_position='first']
    run: [sort_values with na_position='first']
    streak: [sort_values with na_position='first', size to count]
    top: [sort_values with na_position='first']
    unit: [max with skipna=False]
    zs: [mean with skipna=False]

- reason: In a single column, all values of a row are missing exactly when any is.
  mutants:
    days: [dropna with how='all']
    high: [dropna with how='all']
    idle: [dropna with how='all']
    mode: [dropna with how='all']
    name: [dropna with how='all']
    near: [dropna with how='all']
    part: [dropna with how='all']
    top: [dropna with how='all']
    wait: [dropna with how='all']

- reason: >-
    Missing values sort last, so they only show where fewer rows have a value than the question asks for. The
    question takes for granted that there are enough, and so does the usual answer with `nlargest`.
  mutants:
    near: [drop dropna]
    top: [drop dropna, column c to id]
    wait: [drop dropna]

- reason: The order of these items or operands makes no difference to the result.
  mutants:
    cap: [move 0.1 back]
    dups: [move df.k.str.strip().str.lower() back]
    five: [move 'min' back, move 'median' back]
    long: [move 'c' back]

- reason: The absolute value is taken, so the direction of the difference is lost.
  mutants:
    jump: [sort_values with ascending=False, diff with periods=-1]
    near: [swap around -]
    pair: [swap around -]

- reason: No value is above the maximum.
  mutants:
    peak: [== to >=]
    tied: [== to >=]

- reason: A value is compared with itself, which each of these comparisons accepts unless it is missing.
  mutants:
    bins: [== to <=, == to >=]

- reason: A group has at least one row, and its values are all different.
  mutants:
    best: ["> to !=", size to nunique]

- reason: Shares are in the same order as counts.
  mutants:
    freq: [value_counts with normalize=True]
    hist: [value_counts with normalize=True]

- reason: Any one case makes the same texts equal, and the changed letters don't reach the answer.
  mutants:
    dups: [lower to upper, lower to title, lower to capitalize]
    host: [lower to capitalize]
    last: [lower to upper]

- reason: A name's words always have a space between them, so title case makes the same names equal.
  mutants:
    last: [lower to title]

- reason: Only the first letter of each word is kept, and spaces are dropped.
  mutants:
    init: [upper to title, "'?' to '? '"]

- reason: The text holds that character only once.
  mutants:
    cash: [replace with n=1 (2)]
    host: [split with n=1]

- reason: The column has at least one amount.
  mutants:
    cash: [sum with min_count=1]

- reason: The copies are equal, so it doesn't matter which is kept.
  mutants:
    host: [drop_duplicates with keep='last']

- reason: Conversion to a number ignores spaces at the end, and the comparison accepts 3.0 for 3.
  mutants:
    part: [strip to lstrip, int to float]

- reason: The missing result that this gives is filled with 0, or never looked up.
  mutants:
    kids: [sum with min_count=1, groupby with dropna=False]
    roll: [1 to 0]

- reason: Wherever the missing dates stand, their differences are missing and the maximum skips them.
  mutants:
    idle: [sort_values with na_position='first']

- reason: Every row matches at least itself.
  mutants:
    pair: [merge with how='left']

- reason: Either quartile lies strictly between the same two neighbouring values, so the same rows are inside.
  mutants:
    mid: [quantile with interpolation='midpoint']

- reason: The index already has a monthly frequency.
  mutants:
    grow: [to_period without its last argument]

- reason: NumPy reads only the first letter of a sort's kind, in either case.
  mutants:
    freq: ["'stable' to 'Stable'"]

- reason: Grouping has already put the months in order.
  mutants:
    wide: [drop sort_index, sort_index without axis, 1 to 0]
