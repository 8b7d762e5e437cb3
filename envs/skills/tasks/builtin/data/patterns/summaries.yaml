# Filters, shares and summaries of clean tables.
over:
  level: easy
  params: {c: amount}
  wordings:
    - "Give the ids of the rows whose `{c}` is above the mean `{c}`, from the highest `{c}` down."
    - "Which rows beat the average `{c}`? List their ids by `{c}`, descending."
    - "Keep the rows with more than the mean `{c}`, sort them by `{c}` with the largest first, and take `id`."
  conventions: "No two rows have the same `{c}`."
  form: list
  template: "df[df.{c}>df.{c}.mean()].sort_values('{c}').id[::-1]"
  also_right:
    - "df.query('{c} > {c}.mean()').sort_values('{c}', ascending=False)['id'].tolist()"
    - "mean = np.mean(df['{c}'])\nresult = [i for x, i in sorted(zip(df['{c}'], df['id']), reverse=True) if x > mean]"
  near_misses:
    order: "df[df.{c}>df.{c}.mean()].sort_values('{c}').id"
    median: "df[df.{c}>df.{c}.median()].sort_values('{c}').id[::-1]"
    unsorted: "df[df.{c}>df.{c}.mean()].id"

best:
  level: easy
  params: {c: amount, k: category}
  wordings:
    - "For each `{k}` with at least two rows, give the id of the row with the highest `{c}`."
    - "Which row has the largest `{c}` in each `{k}`? Map the `{k}` to that id, skipping any `{k}` of a single row."
    - "Find the id of the top row by `{c}` within every `{k}` that has more than one row."
  conventions: "No two rows have the same `{c}`."
  form: mapping
  template: "g=df.set_index('id').groupby('{k}').{c};g.idxmax()[g.size()>1]"
  also_right:
    - "d = df[df.duplicated('{k}', keep=False)]\nd.sort_values('{c}').groupby('{k}')['id'].last().to_dict()"
    - "{key: g.loc[g['{c}'].idxmax(), 'id'] for key, g in df.groupby('{k}') if len(g) > 1}"
  near_misses:
    single_row: "df.set_index('id').groupby('{k}').{c}.idxmax()"
    lowest: "g=df.set_index('id').groupby('{k}').{c};g.idxmin()[g.size()>1]"
    row_number: "g=df.groupby('{k}').{c};g.idxmax()[g.size()>1]"
    off_by_one: "g=df.set_index('id').groupby('{k}').{c};g.idxmax()[g.size()>2]"

pct:
  level: easy
  params: {c: amount, k: category}
  wordings:
    - "What percentage of the total `{c}` does each `{k}` account for?"
    - "Give each `{k}`'s share of all `{c}`, in percent."
    - "Sum `{c}` by `{k}`, and express each sum as a percentage of the grand total."
  conventions: "Round to 1 decimal."
  form: mapping
  template: "(df.groupby('{k}').{c}.sum()/df.{c}.sum()*100).round(1)"
  also_right:
    - "totals = df.groupby('{k}')['{c}'].sum()\n{key: round(100 * x / totals.sum(), 1) for key, x in totals.items()}"
    - "df.pivot_table(index='{k}', values='{c}', aggfunc='sum').div(df['{c}'].sum()).mul(100).round(1)"
  near_misses:
    fraction: "(df.groupby('{k}').{c}.sum()/df.{c}.sum()).round(1)"
    unrounded: "df.groupby('{k}').{c}.sum()/df.{c}.sum()*100"
    rows: "(df.{k}.value_counts(normalize=True)*100).round(1)"

unit:
  level: easy
  params: {c: amount}
  wordings:
    - "Rescale `{c}` linearly so that its minimum is 0 and its maximum is 1."
    - "Apply min-max scaling to `{c}`."
    - "For each row, how far is `{c}` along the way from the lowest `{c}` (0) to the highest (1)?"
  conventions: "Keep the row order, and round to 3 decimals."
  form: list
  template: "s=df.{c}-df.{c}.min();(s/s.max()).round(3)"
  also_right:
    - "((df['{c}'] - df['{c}'].min()) / (df['{c}'].max() - df['{c}'].min())).round(3).tolist()"
    - "x = df['{c}'].to_numpy()\nnp.round((x - x.min()) / np.ptp(x), 3)"
  near_misses:
    by_maximum: "(df.{c}/df.{c}.max()).round(3)"
    rounding: "s=df.{c}-df.{c}.min();(s/s.max()).round(2)"
    order: "s=df.{c}-df.{c}.min();(s/s.max()).round(3).sort_values()"

zs:
  level: easy
  params: {c: amount}
  wordings:
    - "Give the z-score of `{c}` for each row."
    - "Standardise `{c}`: subtract its mean and divide by its standard deviation."
    - "How many standard deviations above the mean is each row's `{c}`?"
  conventions: "Use the sample standard deviation, keep the row order, and round to 2 decimals."
  form: list
  template: "s=df.{c};((s-s.mean())/s.std()).round(2)"
  also_right:
    - "x = df['{c}'].values\nnp.round((x - x.mean()) / x.std(ddof=1), 2)"
    - "[round((x - df['{c}'].mean()) / df['{c}'].var() ** 0.5, 2) for x in df['{c}']]"
  near_misses:
    population: "s=df.{c};((s-s.mean())/s.std(ddof=0)).round(2)"
    median: "s=df.{c};((s-s.median())/s.std()).round(2)"
    unrounded: "s=df.{c};(s-s.mean())/s.std()"

mid:
  level: easy
  params: {c: count}
  wordings:
    - "Give the ids of the rows whose `{c}` lies between its first and third quartile."
    - "Which rows are in the interquartile range of `{c}`? Give their ids."
    - "Take `id` where `{c}` is from its 25th to its 75th percentile."
  conventions: "Both ends count, and quartiles are interpolated linearly."
  form: set
  template: "df.id[df.{c}.between(*df.{c}.quantile([.25,.75]))]"
  also_right:
    - "low, high = np.percentile(df['{c}'], [25, 75])\nset(df.loc[(df['{c}'] >= low) & (df['{c}'] <= high), 'id'])"
    - "d = df['{c}'].describe()\nsorted(df[df['{c}'].clip(d['25%'], d['75%']) == df['{c}']]['id'])"
  near_misses:
    open_ends: "df.id[df.{c}.between(*df.{c}.quantile([.25,.75]),inclusive='neither')]"
    open_top: "df.id[df.{c}.between(*df.{c}.quantile([.25,.75]),inclusive='left')]"
    outside: "df.id[~df.{c}.between(*df.{c}.quantile([.25,.75]))]"

five:
  level: easy
  params: {c: amount}
  wordings:
    - "Summarise `{c}` under the keys 'min', 'median', 'mean' and 'max'."
    - "Give the 'min', 'median', 'mean' and 'max' of `{c}`, under those names."
    - "Describe `{c}` by four figures, keyed 'min', 'median', 'mean' and 'max'."
  conventions: "Round to 1 decimal only the mean."
  form: mapping
  template: "s=df.{c};{**s.agg(['min','median','max']),'mean':s.mean().round(1)}"
  also_right:
    - "x = df['{c}']\ndict(min=min(x), median=np.median(x), mean=round(sum(x) / len(x), 1), max=max(x))"
    - "result = df['{c}'].agg(['max', 'mean', 'median', 'min'])\nresult['mean'] = round(result['mean'], 1)"
  near_misses:
    unrounded: "df.{c}.agg(['min','median','mean','max'])"
    all_rounded: "df.{c}.agg(['min','median','mean','max']).round(1)"

lift:
  level: easy
  params: {c: amount, f: flag}
  wordings:
    - "By what percentage does the mean `{c}` of the rows where `{f}` is true exceed that of the others?"
    - "Compare the average `{c}` with `{f}` true to the average with `{f}` false: give the change in percent."
    - "Taking rows without `{f}` as the base, how many percent higher is the mean `{c}` of rows with `{f}`?"
  conventions: "It is negative if lower. Round to 1 decimal."
  form: value
  template: "(df.{c}[df.{f}].mean()/df.{c}[~df.{f}].mean()*100-100).round(1)"
  also_right:
    - "a,b=df.{c}.groupby(df.{f}).mean();round(b/a*100-100,1)"
    - "m = df.groupby('{f}')['{c}'].mean()\nround(float(100 * (m[True] - m[False]) / m[False]), 1)"
    - "round(df.groupby('{f}')['{c}'].mean().pct_change().iloc[-1] * 100, 1)"
  near_misses:
    base: "(df.{c}[~df.{f}].mean()/df.{c}[df.{f}].mean()*100-100).round(1)"
    whole_table: "(df.{c}[df.{f}].mean()/df.{c}.mean()*100-100).round(1)"

beat:
  level: easy
  params: {c: count, k: category}
  wordings:
    - "Give the ids of the rows whose `{c}` is strictly above the median `{c}` of their own `{k}`."
    - "Which rows have more `{c}` than the median for their `{k}`? Give the ids."
    - "Within each `{k}`, keep the rows where `{c}` exceeds the group's median, and take `id`."
  conventions: "Sort the ids ascending."
  form: list
  template: "sorted(df.id[df.{c}>df.groupby('{k}').{c}.transform('median')])"
  also_right:
    - "medians = df.groupby('{k}')['{c}'].median()\ndf[df['{c}'] > df['{k}'].map(medians)]['id'].sort_values()"
    - "np.sort([i for _, g in df.groupby('{k}') for i in g['id'][g['{c}'] > g['{c}'].median()]])"
  near_misses:
    ties: "sorted(df.id[df.{c}>=df.groupby('{k}').{c}.transform('median')])"
    ungrouped: "sorted(df.id[df.{c}>df.{c}.median()])"
    order: "df.id[df.{c}>df.groupby('{k}').{c}.transform('median')]"

most:
  level: easy
  held_out: true
  params: {c: amount}
  wordings:
    - "Taking rows from the largest `{c}` down, give the ids needed to reach at least half of the total `{c}`."
    - "Which are the fewest rows that together hold at least 50% of all `{c}`? Give their ids, largest `{c}` first."
    - "Sort by `{c}` descending and list ids until the running total of `{c}` first reaches half of its sum."
  conventions: "Include the row that reaches the half. No two rows have the same `{c}`."
  form: list
  template: "s=df.set_index('id').{c}.sort_values()[::-1];s.index[s.cumsum()-s<s.sum()/2]"
  also_right:
    - "d = df.sort_values('{c}', ascending=False)\nd['id'].head((d['{c}'].cumsum() < d['{c}'].sum() / 2).sum() + 1)"
    - "d = df.nlargest(len(df), '{c}')\nd['id'].values[:np.searchsorted(d['{c}'].cumsum(), d['{c}'].sum() / 2) + 1]"
  near_misses:
    off_by_one: "s=df.set_index('id').{c}.sort_values()[::-1];s.index[s.cumsum()<s.sum()/2]"
    order: "s=df.set_index('id').{c}.sort_values();s.index[s.cumsum()-s<s.sum()/2]"

jump:
  level: easy
  held_out: true
  params: {c: amount}
  wordings:
    - "Put the rows in order of `id`. What is the largest absolute change in `{c}` from one row to the next?"
    - "With the rows sorted by `id`, find the biggest step in `{c}`, up or down, between neighbours."
    - "Going through the rows by ascending `id`, how far apart in `{c}` are the two most different neighbours?"
  conventions: "Give it as a positive number, unrounded."
  form: value
  template: "df.sort_values('id').{c}.diff().abs().max()"
  also_right:
    - "np.abs(np.diff(df.set_index('id').sort_index()['{c}'])).max()"
    - "x = [v for _, v in sorted(zip(df['id'], df['{c}']))]\nmax(abs(a - b) for a, b in zip(x, x[1:]))"
  near_misses:
    order: "df.{c}.diff().abs().max()"
    signed: "df.sort_values('id').{c}.diff().max()"

ends:
  level: easy
  params: {c: amount}
  wordings:
    - "List the ids of the two rows with the lowest `{c}`, lowest first, then of the two with the highest, highest first."
    - "Give four ids: the smallest `{c}`, the second smallest, the largest, and the second largest."
    - "Name the extremes of `{c}` by id, in this order: bottom, next to bottom, top, next to top."
  conventions: "No two rows have the same `{c}`."
  form: list
  template: "df.sort_values('{c}').id.iloc[[0,1,-1,-2]]"
  also_right:
    - "df.nsmallest(2, '{c}')['id'].tolist() + df.nlargest(2, '{c}')['id'].tolist()"
    - "df['id'].to_numpy()[np.argsort(df['{c}'].to_numpy())[[0, 1, -1, -2]]]"
  near_misses:
    order: "df.sort_values('{c}').id.iloc[[0,1,-2,-1]]"
    off_by_one: "df.sort_values('{c}').id.iloc[[1,2,-1,-2]]"
