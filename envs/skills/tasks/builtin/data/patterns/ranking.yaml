# Sorting and ranking, where values tie and some are missing.
top:
  level: normal
  params: {c: amount ties gaps, n: 3..6}
  wordings:
    - "Give the ids of the {n} rows with the highest `{c}`, highest first."
    - "Which {n} rows lead on `{c}`? List their ids from the top."
    - "Sort by `{c}` descending and take the first {n} ids."
  conventions: "Of equal rows the smaller id comes first. Leave out rows where `{c}` is missing."
  form: list
  template: "df.dropna(subset='{c}').sort_values(['{c}','id'],ascending=[False,True]).id[:{n}]"
  also_right:
    - "df.sort_values('id').nlargest({n},'{c}').id"
    - "[i for _, i in sorted((-x, i) for x, i in zip(df['{c}'], df['id']) if pd.notna(x))][:{n}]"
  near_misses:
    ties: "df.nlargest({n},'{c}').id"
    missing: "df.sort_values(['{c}','id'],ascending=[False,True],na_position='first').id[:{n}]"
    off_by_one: "df.sort_values(['{c}','id'],ascending=[False,True]).id[:{n}+1]"

rank:
  level: normal
  params: {c: count gaps, k: category}
  wordings:
    - "Rank each row by `{c}` within its `{k}`, with 1 for the highest."
    - "Within each `{k}`, what place does each row take on `{c}`, counting from 1 at the top?"
    - "Give every row its rank among the rows of the same `{k}`, by descending `{c}` and starting at 1."
  conventions: "Equal values share a rank and no rank is skipped. A missing `{c}` gets 0. Keep the row order."
  form: list
  template: "df.groupby('{k}').{c}.rank(method='dense',ascending=False).fillna(0)"
  also_right:
    - "(-df['{c}']).groupby(df['{k}']).rank(method='dense').fillna(0).astype(int).tolist()"
    - "[df['{c}'][(df['{k}'] == key) & (df['{c}'] >= x)].nunique() for key, x in zip(df['{k}'], df['{c}'])]"
  near_misses:
    ties: "df.groupby('{k}').{c}.rank(method='min',ascending=False).fillna(0)"
    order: "df.groupby('{k}').{c}.rank(method='dense').fillna(0)"
    missing: "df.groupby('{k}').{c}.rank(method='dense',ascending=False)"

freq:
  level: normal
  params: {k: category gaps}
  wordings:
    - "List the values of `{k}` from the most frequent to the least."
    - "Order the distinct `{k}` values by how many rows have them, commonest first."
    - "Which `{k}` occurs most, which next, and so on to the rarest?"
  conventions: "Count a missing value as 'Unknown'. Break ties alphabetically."
  form: list
  template: "df.{k}.fillna('Unknown').value_counts().sort_index().sort_values(ascending=False,kind='stable').index"
  also_right:
    - "s=[*df.{k}.fillna('Unknown')];sorted({*s},key=lambda x:(-s.count(x),x))"
    - "n = df.fillna({'{k}': 'Unknown'}).groupby('{k}').size().reset_index(name='n')\nn.sort_values(['n', '{k}'], ascending=[False, True])['{k}']"
  near_misses:
    ties: "df.{k}.fillna('Unknown').value_counts().index"
    missing: "df.{k}.value_counts().sort_index().sort_values(ascending=False,kind='stable').index"

fill:
  level: normal
  params: {c: amount gaps, k: category}
  wordings:
    - "Fill each missing `{c}` with the median `{c}` of the row's `{k}`, and give the whole column."
    - "Give `{c}` with its gaps imputed by the median of the same `{k}`."
    - "Where `{c}` is missing, use the median for that `{k}`. What is the column then?"
  conventions: "Use 0 where the whole group is missing. Keep the row order."
  form: list
  template: "df.{c}.fillna(df.groupby('{k}').{c}.transform('median')).fillna(0)"
  also_right:
    - "medians = df.groupby('{k}')['{c}'].median().fillna(0)\nnp.where(df['{c}'].isna(), df['{k}'].map(medians), df['{c}'])"
    - "df.groupby('{k}')['{c}'].transform(lambda s: s.fillna(s.median())).fillna(0).tolist()"
  near_misses:
    empty_group: "df.{c}.fillna(df.groupby('{k}').{c}.transform('median'))"
    mean: "df.{c}.fillna(df.groupby('{k}').{c}.transform('mean')).fillna(0)"
    ungrouped: "df.{c}.fillna(df.{c}.median())"
    missing: "df.{c}.fillna(0)"

holes:
  level: normal
  params: {c: amount gaps, k: category gaps}
  wordings:
    - "For each `{k}`, what percentage of its rows lack `{c}`?"
    - "Give the share of missing `{c}` values by `{k}`, in percent."
    - "How incomplete is `{c}` within each `{k}`? Give the percentage of rows where it is missing."
  conventions: "Group rows with no `{k}` under 'Unknown'. Round to 1 decimal."
  form: mapping
  template: "(df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean()*100).round(1)"
  also_right:
    - "g = df.fillna({'{k}': 'Unknown'}).groupby('{k}')['{c}']\n(100 - 100 * g.count() / g.size()).round(1).to_dict()"
    - "{key: round(g.isnull().sum() * 100 / len(g), 1) for key, g in df['{c}'].groupby(df['{k}'].fillna('Unknown'))}"
  near_misses:
    unrounded: "df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean()*100"
    missing: "(df.{c}.isna().groupby(df.{k}).mean()*100).round(1)"
    present: "(df.{c}.notna().groupby(df.{k}.fillna('Unknown')).mean()*100).round(1)"

tied:
  level: normal
  params: {c: count gaps, k: category}
  wordings:
    - "Give the ids of all rows that hold the highest `{c}` of their `{k}`."
    - "Which rows are at the maximum `{c}` within their `{k}`? Give the ids."
    - "In each `{k}`, find every row with the top `{c}`, and take `id`."
  conventions: "Keep all rows that tie, ignore missing values, and sort the ids ascending."
  form: list
  template: "sorted(df.id[df.{c}==df.groupby('{k}').{c}.transform('max')])"
  also_right:
    - "df[df.groupby('{k}')['{c}'].rank(method='min', ascending=False) == 1].sort_values('id')['id']"
    - "df.merge(df.groupby('{k}')['{c}'].max().dropna().reset_index())['id'].sort_values().values"
  near_misses:
    ties: "sorted(df.sort_values('{c}',ascending=False,kind='stable').groupby('{k}').id.first())"
    order: "df.id[df.{c}==df.groupby('{k}').{c}.transform('max')]"

next:
  level: normal
  params: {c: count gaps, k: category}
  wordings:
    - "For each `{k}`, give the second highest distinct value of `{c}`."
    - "What is the runner-up value of `{c}` in each `{k}`, counting equal values once?"
    - "Within every `{k}`, find the largest `{c}` that is below the group's maximum."
  conventions: "Ignore missing values, and leave out a `{k}` that has no such value."
  form: mapping
  template: "df[df.{c}<df.groupby('{k}').{c}.transform('max')].groupby('{k}').{c}.max()"
  also_right:
    - "{key: sorted(set(s.dropna()))[-2] for key, s in df.groupby('{k}')['{c}'] if s.nunique() > 1}"
    - "df[df.groupby('{k}')['{c}'].rank(method='dense', ascending=False) == 2].groupby('{k}')['{c}'].first()"
  near_misses:
    ties: "df.dropna(subset='{c}').sort_values('{c}').groupby('{k}').nth(-2).set_index('{k}').{c}"
    off_by_one: "df.groupby('{k}').{c}.max()"

near:
  level: normal
  params: {c: count gaps, t: level of c}
  wordings:
    - "Give the ids of the four rows whose `{c}` is closest to {t}, closest first."
    - "Which four rows are nearest to {t} in `{c}`? List their ids from the nearest."
    - "Sort by the distance between `{c}` and {t}, ascending, and take the first four ids."
  conventions: "Of equally close rows the smaller id comes first. Leave out rows where `{c}` is missing."
  form: list
  template: "abs(df.set_index('id').{c}-{t}).dropna().sort_index().nsmallest(4).index"
  also_right:
    - "df.index=df.id;abs(df.{c}-{t}).sort_index().nsmallest(4).index"
    - "df.assign(d=(df['{c}'] - {t}).abs()).dropna(subset='d').sort_values(['d', 'id'])['id'].head(4)"
    - "[i for _, i in sorted((abs(x - {t}), i) for x, i in zip(df['{c}'], df['id']) if x == x)[:4]]"
  near_misses:
    ties: "abs(df.set_index('id').{c}-{t}).nsmallest(4).index"
    signed: "(df.set_index('id').{c}-{t}).sort_index().nsmallest(4).index"

pass:
  level: normal
  params: {c: amount gaps, t: level of c}
  wordings:
    - "Count the rows whose `{c}` is under {t}, at least {t}, and missing."
    - "Split the rows at a `{c}` of {t}: how many are below it, how many at or above it, and how many have none?"
    - "Tally `{c}` against the bar {t}: short of it, reaching it, unknown."
  conventions: "Use the keys 'below', 'reached' and 'missing'."
  form: mapping
  template: "s=df.{c};dict(below=sum(s<{t}),reached=sum(s>={t}),missing=sum(s!=s))"
  also_right:
    - "{'missing': df['{c}'].isna().sum(), 'below': df['{c}'].lt({t}).sum(), 'reached': df['{c}'].ge({t}).sum()}"
    - "n = len(df.query('{c} < {t}'))\npd.Series([n, df['{c}'].count() - n, len(df) - df['{c}'].count()], ['below', 'reached', 'missing'])"
  near_misses:
    boundary: "s=df.{c};dict(below=sum(s<={t}),reached=sum(s>{t}),missing=sum(s!=s))"
    missing: "s=df.{c};dict(below=sum(~(s>={t})),reached=sum(s>={t}),missing=sum(s!=s))"

carry:
  level: normal
  params: {c: amount gaps}
  wordings:
    - "In order of `id`, fill each missing `{c}` with the last known value, and give the column in that order."
    - "Sort by `id` and carry `{c}` forward over its gaps. List the result."
    - "List `{c}` by ascending `id`, repeating the previous value wherever it is missing."
  conventions: "Carry a value over one row at most; what is still missing becomes 0."
  form: list
  template: "df.sort_values('id').{c}.ffill(limit=1).fillna(0)"
  also_right:
    - "s = df.set_index('id')['{c}'].sort_index()\ns.fillna(s.shift()).fillna(0).tolist()"
    - "x = df.sort_values('id')['{c}'].to_numpy()\nnp.nan_to_num(np.where(np.isnan(x), np.r_[0, x[:-1]], x))"
  near_misses:
    unlimited: "df.sort_values('id').{c}.ffill().fillna(0)"
    order: "df.{c}.ffill(limit=1).fillna(0)"
    backward: "df.sort_values('id').{c}.bfill(limit=1).fillna(0)"

mode:
  level: normal
  held_out: true
  params: {j: category gaps, k: category}
  wordings:
    - "For each `{k}`, give its most common `{j}`."
    - "Which `{j}` occurs most often within each `{k}`?"
    - "Map every `{k}` to the mode of `{j}` among its rows."
  conventions: "Of equally common values take the last in the alphabet. Ignore rows where `{j}` is missing."
  form: mapping
  template: "df.dropna(subset='{j}').groupby('{k}').{j}.agg(lambda s:s.mode().max())"
  also_right:
    - "n = df.groupby(['{k}', '{j}']).size().reset_index(name='n')\nn.sort_values(['n', '{j}']).groupby('{k}')['{j}'].last()"
    - "pd.crosstab(df['{k}'], df['{j}']).iloc[:, ::-1].idxmax(axis=1).to_dict()"
  near_misses:
    ties: "df.dropna(subset='{j}').groupby('{k}').{j}.agg(lambda s:s.mode().min())"
    last: "df.dropna(subset='{j}').groupby('{k}').{j}.max()"

cap:
  level: normal
  held_out: true
  params: {c: amount gaps}
  wordings:
    - "Clip `{c}` to its 10th and 90th percentile, then take the mean."
    - "What is the mean of `{c}` after winsorising it at the 10% and 90% quantiles?"
    - "Raise low values of `{c}` to its 10th percentile, lower high ones to its 90th, and average."
  conventions: "Ignore missing values, interpolate percentiles linearly, and round to 2 decimals."
  form: value
  template: "s=df.{c};s.clip(*s.quantile([.1,.9])).mean().round(2)"
  also_right:
    - "x = df['{c}'].dropna().to_numpy()\nround(float(np.clip(x, *np.percentile(x, [10, 90])).mean()), 2)"
    - "round(df['{c}'].clip(lower=df['{c}'].quantile(0.1), upper=df['{c}'].quantile(0.9)).sum() / df['{c}'].count(), 2)"
  near_misses:
    trimmed: "s=df.{c};s[s.between(*s.quantile([.1,.9]))].mean().round(2)"
    missing: "s=df.{c}.fillna(0);s.clip(*s.quantile([.1,.9])).mean().round(2)"
