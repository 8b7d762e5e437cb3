# Pivots, reshaping, binning, de-duplication and self-joins.
grid:
  level: expert
  params: {j: category gaps, k: category}
  wordings:
    - "Make a table with a row for each `{k}` and a column for each `{j}`, holding the percentage of that row's records."
    - "Cross-tabulate `{k}` (rows) against `{j}` (columns), so that each row adds up to 100."
    - "For every `{k}` (the index), show how its rows divide among the values of `{j}` (the columns), in percent."
  conventions: "A missing `{j}` is 'Unknown', and an empty cell is 0. Round to 1 decimal."
  form: table
  template: "(df.{j}.fillna('Unknown').groupby(df.{k}).value_counts(True).unstack(fill_value=0)*100).round(1)"
  also_right:
    - "(pd.crosstab(df.{k},df.{j}.fillna('Unknown'),normalize='index')*100).round(1)"
    - "t = df.fillna({'{j}': 'Unknown'}).pivot_table(index='{k}', columns='{j}', values='id', aggfunc='count', fill_value=0)\nt.div(t.sum(axis=1), axis=0).mul(100).round(1).reset_index()"
  near_misses:
    missing: "(df.{j}.groupby(df.{k}).value_counts(True).unstack(fill_value=0)*100).round(1)"
    empty_cells: "(df.{j}.fillna('Unknown').groupby(df.{k}).value_counts(True).unstack()*100).round(1)"

wide:
  level: expert
  params: {a: date, k: category}
  wordings:
    - "Pivot to a row for each `{k}` and a column for each month of `{a}`, counting the rows so far."
    - "Make a table of cumulative row counts: `{k}` down the side, the months of `{a}` across."
    - "For every `{k}` (the index) and month of `{a}` (the columns), how many rows are dated in that month or before?"
  conventions: "Name the columns 'YYYY-MM', and have one only for the months that occur."
  form: table
  template: "df.groupby(['{k}',df.{a}.dt.to_period('M')]).size().unstack(fill_value=0).sort_index(axis=1).cumsum(axis=1)"
  also_right:
    - "pd.crosstab(df.{k},df.{a}.dt.strftime('%Y-%m')).cumsum(axis=1)"
    - "m = df['{a}'].dt.strftime('%Y-%m')\npd.DataFrame({month: (m <= month).groupby(df['{k}']).sum() for month in m.unique()})"
  near_misses:
    not_cumulative: "df.groupby(['{k}',df.{a}.dt.to_period('M')]).size().unstack(fill_value=0)"
    axis: "df.groupby(['{k}',df.{a}.dt.to_period('M')]).size().unstack(fill_value=0).cumsum()"

long:
  level: expert
  params: {c: count gaps, d: count gaps}
  wordings:
    - "Reshape `{c}` and `{d}` to long form, with the columns 'id', 'field' (the old column's name) and 'value'."
    - "Melt the columns `{c}` and `{d}` into rows of 'id', 'field' and 'value'."
    - "Unpivot `{c}` and `{d}`: one row for each id and column, as 'id', 'field', 'value'."
  conventions: "Drop missing values. Sort by id, then by field."
  form: rows
  template: "df.melt('id',['{c}','{d}'],'field').dropna().sort_values(['id','field'])"
  also_right:
    - "df.set_index('id')[['{c}', '{d}']].rename_axis(columns='field').stack().dropna().sort_index().reset_index(name='value')"
    - "[dict(id=r['id'], field=f, value=r[f]) for r in df.sort_values('id').to_dict('records') for f in sorted(['{c}', '{d}']) if pd.notna(r[f])]"
  near_misses:
    missing: "df.melt('id',['{c}','{d}'],'field').sort_values(['id','field'])"
    order: "df.melt('id',['{c}','{d}'],'field').dropna()"

bins:
  level: expert
  params: {c: count gaps, t: level of c}
  wordings:
    - "Label each `{c}` 'low' if under {t}, 'mid' if from {t} up to but not including {t} + 3, else 'high'."
    - "Bin `{c}` into 'low', 'mid' and 'high' with edges at {t} and {t} + 3; an edge belongs to the higher bin."
    - "Classify the rows by `{c}`: 'high' from {t} + 3 on, 'mid' from {t} on, and 'low' below that."
  conventions: "A missing value is 'none'. Keep the row order."
  form: list
  template: "s=df.{c};np.select([s<{t},s<{t}+3,s==s],['low','mid','high'],'none')"
  also_right:
    - "pd.cut(df['{c}'], [-np.inf, {t}, {t} + 3, np.inf], right=False, labels=['low', 'mid', 'high']).cat.add_categories('none').fillna('none')"
    - "['none' if pd.isna(x) else 'low' if x < {t} else 'mid' if x < {t} + 3 else 'high' for x in df['{c}']]"
  near_misses:
    boundary: "s=df.{c};np.select([s<={t},s<={t}+3,s==s],['low','mid','high'],'none')"
    missing: "s=df.{c};np.select([s<{t},s<{t}+3],['low','mid'],'high')"

hist:
  level: expert
  held_out: true
  params: {c: amount gaps, n: 10..25}
  wordings:
    - "Put `{c}` in bins {n} wide, starting from 0. Give the three fullest bins as lower edges, fullest first."
    - "Round `{c}` down to a multiple of {n}. Which three results are the most frequent, from the commonest?"
    - "In a histogram of `{c}` with edges at the multiples of {n}, list the left edges of the three tallest bars, tallest first."
  conventions: "A bin includes its lower edge. Of equal bins the lower comes first. Ignore missing values and empty bins."
  form: list
  template: "(df.{c}//{n}*{n}).value_counts().sort_index().nlargest(3).index"
  also_right:
    - "edges = [int(x // {n}) * {n} for x in df['{c}'].dropna()]\nsorted(set(edges), key=lambda e: (-edges.count(e), e))[:3]"
    - "edges, n = np.unique(np.floor(df['{c}'].dropna() / {n}) * {n}, return_counts=True)\nedges[np.argsort(-n, kind='stable')[:3]]"
  near_misses:
    ties: "(df.{c}//{n}*{n}).value_counts().index[:3]"
    nearest: "(round(df.{c}/{n})*{n}).value_counts().sort_index().nlargest(3).index"

last:
  level: expert
  params: {a: date ties, p: person dirty}
  wordings:
    - "Keep one row for each `{p}`, the one with the latest `{a}`, and give the ids."
    - "De-duplicate by `{p}`, keeping the most recent `{a}`. Which ids remain?"
    - "Give the id of every `{p}`'s newest row by `{a}`."
  conventions: "Names that differ only in case or spaces are the same. On one date the larger id wins."
  form: set
  template: "df.sort_values(['{a}','id']).groupby(df.{p}.str.lower().str.replace(' ','')).id.last()"
  also_right:
    - "df.assign(key=df['{p}'].str.upper().str.split().str.join(' ')).sort_values(['{a}', 'id']).drop_duplicates('key', keep='last')['id']"
    - "list({''.join(x.lower().split()): i for _, i, x in sorted(zip(df['{a}'], df['id'], df['{p}']))}.values())"
  near_misses:
    ties: "df.sort_values('{a}',kind='stable').groupby(df.{p}.str.lower().str.replace(' ','')).id.last()"
    dirty: "df.sort_values(['{a}','id']).groupby('{p}').id.last()"
    earliest: "df.sort_values(['{a}','id']).groupby(df.{p}.str.lower().str.replace(' ','')).id.first()"

dups:
  level: expert
  params: {c: count gaps, k: category dirty}
  wordings:
    - "Give the ids of the rows that repeat the `{k}` and `{c}` of a row with a smaller id."
    - "If rows with equal `{k}` and `{c}` were merged into the one with the lowest id, which ids would go?"
    - "Find the duplicates on `{k}` and `{c}`, sparing the smallest id of each set, and take `id`."
  conventions: "Ignore case and outer spaces in `{k}`. A row with no `{c}` is never a duplicate."
  form: set
  template: "df.id[df.id>df.groupby([df.{k}.str.strip().str.lower(),'{c}']).id.transform('min')]"
  also_right:
    - "d = df.assign(key=df['{k}'].str.lower().str.strip()).sort_values('id')\nd.loc[d.duplicated(['key', '{c}']) & d['{c}'].notna(), 'id']"
    - "d=df.dropna(subset='{c}').sort_values('id');d.id[d.groupby([d.{k}.str.strip().str.lower(),'{c}']).cumcount()>0]"
  near_misses:
    missing: "df.id[df.id>df.groupby([df.{k}.str.strip().str.lower(),'{c}'],dropna=False).id.transform('min')]"
    order: "df.id[df.id!=df.groupby([df.{k}.str.strip().str.lower(),'{c}']).id.transform('first').fillna(df.id)]"

boss:
  level: expert
  params: {c: count gaps, r: parent}
  wordings:
    - "`{r}` is the id of another row. Give the ids of the rows whose `{c}` is higher than that row's."
    - "Join the table to itself, from `{r}` to `id`. Which rows exceed the row that they point to in `{c}`? Give the ids."
    - "Take `id` where `{c}` is greater than the `{c}` of the row whose id is in `{r}`."
  conventions: "Leave out rows where either value, or the other row, is missing. Sort the ids ascending."
  form: list
  template: "sorted(df.id[df.{c}>df.{r}.map(df.set_index('id').{c})])"
  also_right:
    - "m = df.merge(df, left_on='{r}', right_on='id', suffixes=('', '_to'))\nm[m['{c}'] > m['{c}_to']]['id'].sort_values()"
    - "of = dict(zip(df['id'], df['{c}']))\nsorted(i for i, to in zip(df['id'], df['{r}']) if of[i] > of.get(to, np.inf))"
  near_misses:
    ties: "sorted(df.id[df.{c}>=df.{r}.map(df.set_index('id').{c})])"
    missing: "sorted(df.id[df.{c}>df.{r}.map(df.set_index('id').{c}).fillna(0)])"

kids:
  level: expert
  params: {c: amount gaps, r: parent}
  wordings:
    - "`{r}` is the id of another row. For each row, add to its `{c}` that of all rows that point directly to it."
    - "Roll `{c}` up one level: give each row its own `{c}` plus the `{c}` of the rows whose `{r}` is its id."
    - "For every row, total `{c}` over itself and the rows that name it in `{r}`."
  conventions: "A missing `{c}` counts as 0. Keep the row order, and don't round."
  form: list
  template: "df.id.map(df.groupby('{r}').{c}.sum()).fillna(0)+df.{c}.fillna(0)"
  also_right:
    - "[df.{c}[(df.id==i)|(df.{r}==i)].sum() for i in df.id]"
    - "df.set_index('id')['{c}'].add(df.groupby('{r}')['{c}'].sum(), fill_value=0).reindex(df['id']).fillna(0).values"
  near_misses:
    own_value: "df.id.map(df.groupby('{r}').{c}.sum()).fillna(0)"
    missing: "df.id.map(df.groupby('{r}').{c}.sum()).fillna(0)+df.{c}"

pair:
  level: expert
  held_out: true
  params: {a: date gaps, k: category}
  wordings:
    - "Find all pairs of rows with the same `{k}` whose `{a}` is at most 3 days apart."
    - "Which two rows share a `{k}` and lie within 3 days of each other by `{a}`? Give every such pair."
    - "Join the table to itself on `{k}`, and keep the pairs whose `{a}` differs by 3 days or less."
  conventions: "Give each pair once, as [smaller id, larger id]. Ignore missing dates."
  form: set
  template: "m=df.merge(df,on='{k}');m[(m.id_x<m.id_y)&(abs(m.{a}_x-m.{a}_y).dt.days<4)][['id_x','id_y']].values"
  also_right:
    - "rows = list(df.dropna(subset='{a}')[['id', '{k}', '{a}']].itertuples(index=False))\n{(x[0], y[0]) for x in rows for y in rows if x[0] < y[0] and x[1] == y[1] and abs((x[2] - y[2]).days) <= 3}"
    - "m = df.merge(df, how='cross').query('id_x < id_y and {k}_x == {k}_y')\nm.loc[(m['{a}_x'] - m['{a}_y']).abs() <= pd.Timedelta('3D'), ['id_x', 'id_y']]"
  near_misses:
    boundary: "m=df.merge(df,on='{k}');m[(m.id_x<m.id_y)&(abs(m.{a}_x-m.{a}_y).dt.days<3)][['id_x','id_y']].values"
    twice: "m=df.merge(df,on='{k}');m[(m.id_x!=m.id_y)&(abs(m.{a}_x-m.{a}_y).dt.days<4)][['id_x','id_y']].values"
