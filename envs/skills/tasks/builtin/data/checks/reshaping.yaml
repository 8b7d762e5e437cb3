# Model-written checks of the patterns in ../patterns/reshaping.yaml. `Checks` in checks.py explains the keys.
grid:
  right:
    - "(pd.get_dummies(df.{j}.fillna('Unknown')).groupby(df.{k}).mean() * 100).round(1)"
  wrong:
    "A missing `{j}` is 'Unknown', and an empty cell is 0.":
      - "(pd.crosstab(df.{k}, df.{j}, normalize='index') * 100).round(1)"
      - "t = df.fillna({'{j}': 'Unknown'}).groupby(['{k}', '{j}']).size().unstack()\n(t.div(t.sum(axis=1), axis=0) * 100).round(1)"
    "Round to 1 decimal.":
      - "pd.crosstab(df.{k}, df.{j}.fillna('Unknown'), normalize='index').round(2) * 100"

wide:
  right:
    - "pd.get_dummies(df.{a}.dt.strftime('%Y-%m')).groupby(df.{k}).sum().T.cumsum().T"
  wrong:
    "Name the columns 'YYYY-MM', and have one only for the months that occur.":
      - "m = df.{a}.dt.to_period('M')\npd.crosstab(df.{k}, m).reindex(columns=pd.period_range(m.min(), m.max()), fill_value=0).cumsum(axis=1)"
      - "pd.crosstab(df.{k}, df.{a}.map(lambda x: '%d-%d' % (x.year, x.month))).cumsum(axis=1)"

long:
  right:
    - "d = pd.concat(pd.DataFrame({'id': df.id, 'field': f, 'value': df[f]}) for f in sorted(['{c}', '{d}']))\nd[d.value.notna()].sort_values('id', kind='stable')"
  wrong:
    "Drop missing values.":
      - "df.dropna(subset=['{c}', '{d}']).melt('id', ['{c}', '{d}'], 'field').sort_values(['id', 'field'])"
      - "df.melt('id', ['{c}', '{d}'], 'field').query('value > 0').sort_values(['id', 'field'])"
    "Sort by id, then by field.":
      - "df.melt('id', ['{c}', '{d}'], 'field').dropna().sort_values(['id', 'value'])"

bins:
  right:
    - "np.where(df.{c}.isna(), 'none', np.array(['low', 'mid', 'high'])[np.digitize(df.{c}, [{t}, {t} + 3])])"
  wrong:
    "A missing value is 'none'.":
      - "['low' if x < {t} else 'mid' if x < {t} + 3 else 'high' if x else 'none' for x in df.{c}]"
      - "['none' if not x else 'low' if x < {t} else 'mid' if x < {t} + 3 else 'high' for x in df.{c}.fillna(0)]"
    "Keep the row order.":
      - "s = df.sort_values('id').{c}\nnp.select([s < {t}, s < {t} + 3, s.notna()], ['low', 'mid', 'high'], 'none')"

hist:
  right:
    - "s = df.{c}.dropna()\nt = (s - s % {n}).value_counts().reset_index()\nt.sort_values(['count', '{c}'], ascending=[False, True]).{c}.head(3)"
  wrong:
    "A bin includes its lower edge.":
      - "((np.ceil(df.{c} / {n}) - 1) * {n}).value_counts().sort_index().nlargest(3).index"
    "Of equal bins the lower comes first.":
      - "(df.{c} // {n} * {n}).value_counts().nlargest(3).index"
    "Ignore missing values and empty bins.":
      - "(df.{c}.fillna(0) // {n} * {n}).value_counts().sort_index().nlargest(3).index"
      - "np.argsort(-np.bincount((df.{c}.dropna() // {n}).astype(int), minlength=3), kind='stable')[:3] * {n}"

last:
  right:
    - "key = df.{p}.map(lambda x: tuple(x.casefold().split()))\ndf[df.{a} == df.{a}.groupby(key).transform('max')].id.groupby(key).max().tolist()"
  wrong:
    "Names that differ only in case or spaces are the same.":
      - "df.sort_values(['{a}', 'id']).groupby(df.{p}.str.strip().str.lower()).id.last()"
    "On one date the larger id wins.":
      - "df.id[df.groupby(df.{p}.str.lower().str.replace(' ', '')).{a}.idxmax()]"

dups:
  right:
    - "rows = list(zip(df.id, df.{k}.str.strip().str.upper(), df.{c}))\n[i for i, k, x in rows if any(j < i and k == m and x == y for j, m, y in rows)]"
  wrong:
    "Ignore case and outer spaces in `{k}`.":
      - "d = df.assign(x=df.{k}.str.lower()).dropna(subset='{c}').sort_values('id')\nd.id[d.duplicated(['x', '{c}'])]"
    "A row with no `{c}` is never a duplicate.":
      - "d = df.assign(x=df.{k}.str.strip().str.lower()).sort_values('id')\nd.id[d.duplicated(['x', '{c}'])]"

boss:
  right:
    - "d = df.join(df.set_index('id').{c}.rename('x'), on='{r}')\nd.query('{c} > x').id.sort_values()"
  wrong:
    "Leave out rows where either value, or the other row, is missing.":
      - "d = df.dropna(subset='{r}')\nsorted(d.id[d.{c} > d.{r}.map(df.set_index('id').{c}).fillna(0)])"
      - "d = df.dropna(subset=['{r}', '{c}'])\nsorted(d.id[d.{c} > d.{r}.map(d.set_index('id').{c})])"
      - "of = dict(zip(df.id, df.{c}))\nsorted(i for i, r in zip(df.id, df.{r}) if r == r and of[i] > of.get(r, 0))"
    "Sort the ids ascending.":
      - "df.id[df.{c} > df.{r}.map(df.set_index('id').{c})]"

kids:
  assumes: ["df.{r}.dropna().isin(df.id).all()"]
  right:
    - "t = dict(zip(df.id, df.{c}.fillna(0)))\nfor r, x in zip(df.{r}, df.{c}.fillna(0)):\n    if r == r:\n        t[r] += x\nlist(t.values())"
  wrong:
    "A missing `{c}` counts as 0.":
      - "(df.{c} + df.id.map(df.groupby('{r}').{c}.sum()).fillna(0)).fillna(0)"
    "Keep the row order, and don't round.":
      - "df.set_index('id').{c}.add(df.groupby('{r}').{c}.sum(), fill_value=0).fillna(0).tolist()"
      - "(df.id.map(df.groupby('{r}').{c}.sum()).fillna(0) + df.{c}.fillna(0)).round(1)"

pair:
  right:
    - "from itertools import combinations\n[sorted([x.id, y.id]) for _, g in df.dropna(subset='{a}').groupby('{k}') for x, y in combinations(g.itertuples(), 2) if abs(x.{a} - y.{a}).days <= 3]"
  wrong:
    "Give each pair once, as [smaller id, larger id].":
      - "m = df.merge(df, on='{k}')\nm = m[(m.id_x != m.id_y) & (m.{a}_y - m.{a}_x).dt.days.between(0, 3)]\nnp.sort(m[['id_x', 'id_y']].values)"
    "Ignore missing dates.":
      - "m = df.merge(df, on='{k}')\nm[(m.id_x < m.id_y) & ~((m.{a}_x - m.{a}_y).abs().dt.days > 3)][['id_x', 'id_y']].values"
