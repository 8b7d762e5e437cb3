# Windows and running figures.
roll:
  level: expert
  params: {c: amount gaps, n: 3..5}
  wordings:
    - "In order of `id`, give the moving average of `{c}` over each row and the rows before it, {n} rows in all."
    - "Sort by `id` and smooth `{c}` with a trailing mean of {n} rows."
    - "List the rolling mean of `{c}` with a window of {n} rows that ends at each row, by ascending `id`."
  conventions: "Average the values that the window has, and use 0 if it has none. Don't round."
  form: list
  template: "df.sort_values('id').{c}.rolling({n},min_periods=1).mean().fillna(0)"
  also_right:
    - "s = df.set_index('id')['{c}'].sort_index()\npd.concat([s.shift(i) for i in range({n})], axis=1).mean(axis=1).fillna(0).tolist()"
    - "df.sort_values('id').{c}.rolling({n},1).mean().fillna(0)"
  near_misses:
    empty_window: "df.sort_values('id').{c}.rolling({n},min_periods=1).mean()"
    missing: "df.sort_values('id').{c}.rolling({n}).mean().fillna(0)"
    off_by_one: "df.sort_values('id').{c}.rolling({n}+1,min_periods=1).mean().fillna(0)"
    order: "df.{c}.rolling({n},min_periods=1).mean().fillna(0)"

run:
  level: expert
  params: {c: amount gaps, k: category}
  wordings:
    - "Give each row the running total of `{c}` within its `{k}`, accumulating in order of `id`."
    - "For every row, sum `{c}` over the rows of the same `{k}` whose `id` is not larger."
    - "Compute the cumulative `{c}` by `{k}`, going through the rows by ascending `id`."
  conventions: "A missing `{c}` counts as 0. Give the totals in the table's own row order."
  form: list
  template: "df.sort_values('id').{c}.fillna(0).groupby(df.{k}).cumsum().sort_index()"
  also_right:
    - "[df['{c}'][(df['{k}'] == key) & (df['id'] <= i)].sum() for key, i in zip(df['{k}'], df['id'])]"
    - "df['t'] = df.fillna({'{c}': 0}).sort_values('id').groupby('{k}')['{c}'].cumsum()\ndf['t']"
  near_misses:
    order: "df.{c}.fillna(0).groupby(df.{k}).cumsum()"
    missing: "df.sort_values('id').{c}.groupby(df.{k}).cumsum().sort_index()"

high:
  level: expert
  params: {c: count gaps}
  wordings:
    - "In order of `id`, which rows set a new record for `{c}`? List their ids in that order."
    - "Give, ascending, the ids of the rows whose `{c}` is higher than that of every row with a smaller id."
    - "Walk through the rows by `id` and list the id each time `{c}` reaches a new high."
  conventions: "Equalling the record doesn't count. Skip missing values; the first known value is a record."
  form: list
  template: "df.set_index('id').{c}.sort_index().dropna().cummax().drop_duplicates().index"
  also_right:
    - "d = df.dropna(subset='{c}').sort_values('id')\nd['id'][d['{c}'] > d['{c}'].cummax().shift(fill_value=-1)]"
    - "sorted(i for i, x in zip(df['id'], df['{c}']) if x == x and not (df['{c}'][df['id'] < i] >= x).any())"
  near_misses:
    ties: "s=df.set_index('id').{c}.sort_index();s.index[s==s.cummax()]"
    order: "sorted(df.set_index('id').{c}.dropna().cummax().drop_duplicates().index)"

streak:
  level: expert
  held_out: true
  params: {c: count gaps, t: level of c}
  wordings:
    - "In order of `id`, give the length of each run of consecutive rows with `{c}` of at least {t}."
    - "Sort by `id`. How long is each streak in which `{c}` stays at {t} or more?"
    - "Going by ascending `id`, list the sizes of the unbroken stretches where `{c}` reaches {t}."
  conventions: "A missing value ends a run. List the runs as they occur."
  form: list
  template: "s=df.sort_values('id').{c}>={t};s[s].groupby((~s).cumsum()).size()"
  also_right:
    - "from itertools import groupby\n[len(list(g)) for hit, g in groupby(df.sort_values('id')['{c}'] >= {t}) if hit]"
    - "edges = np.flatnonzero(np.diff(np.r_[0, df.sort_values('id')['{c}'].ge({t}).astype(int), 0]))\nedges[1::2] - edges[::2]"
  near_misses:
    boundary: "s=df.sort_values('id').{c}>{t};s[s].groupby((~s).cumsum()).size()"
    missing: "s=df.sort_values('id').{c}.dropna()>={t};s[s].groupby((~s).cumsum()).size()"

grow:
  level: expert
  params: {a: date, c: amount gaps}
  wordings:
    - "Total `{c}` by month of `{a}`, and give each month's change from the month before."
    - "By how much did the monthly sum of `{c}` rise or fall, taking months from `{a}`?"
    - "Give the month-on-month difference in total `{c}`, by `{a}`."
  conventions: "Write months as 'YYYY-MM' and leave out the first. A month between with no values totals 0. Don't round."
  form: mapping
  template: "df.resample('MS',on='{a}').{c}.sum().diff()[1:].to_period('M')"
  also_right:
    - "m = df['{a}'].dt.to_period('M')\ns = df['{c}'].groupby(m).sum().reindex(pd.period_range(m.min(), m.max()), fill_value=0)\n(s - s.shift()).dropna()"
    - "s = df.groupby(pd.Grouper(key='{a}', freq='ME'))['{c}'].sum()\ndict(zip(s.index.strftime('%Y-%m')[1:], np.diff(s)))"
  near_misses:
    off_by_one: "df.resample('MS',on='{a}').{c}.sum().diff().to_period('M')"
    mean: "df.resample('MS',on='{a}').{c}.mean().diff()[1:].to_period('M')"
