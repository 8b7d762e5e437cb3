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
  also_wrong:
    - "pd.crosstab(df.{k}, df.{j}.fillna('Unknown'), normalize='index') * 1000 // 1 / 10"
    - "t = (pd.crosstab(df.{k}, df.{j}.fillna('Unknown'), normalize='index') * 100).round(1)\nt['Unknown'] = t.get('Unknown', 0)\nt"
    - "(pd.crosstab(df.{k}, df.{j}.fillna('Unknown'), normalize='index') * 100).round(2).round(1)"
    - "pd.crosstab(df.{k}, df.{j}.fillna('Unknown'), normalize='index').mul(100).round(1).loc[df.dropna(subset='{j}').{k}.unique()]"

wide:
  right:
    - "pd.get_dummies(df.{a}.dt.strftime('%Y-%m')).groupby(df.{k}).sum().T.cumsum().T"
  wrong:
    "Name the columns 'YYYY-MM', and have one only for the months that occur.":
      - "m = df.{a}.dt.to_period('M')\npd.crosstab(df.{k}, m).reindex(columns=pd.period_range(m.min(), m.max()), fill_value=0).cumsum(axis=1)"
      - "pd.crosstab(df.{k}, df.{a}.map(lambda x: '%d-%d' % (x.year, x.month))).cumsum(axis=1)"
  also_wrong:
    - "pd.crosstab(df.{k}, df.{a}.dt.strftime('%Y-%m')).replace(0, np.nan).cumsum(axis=1).fillna(0)"
    - "pd.crosstab(df.{k}, df.{a}.dt.strftime('%Y-%m')).replace(0, np.nan).cumsum(axis=1).ffill(axis=1)"
    - "t = pd.crosstab(df.{k}, df.{a}.dt.strftime('%Y-%m'))\nt[sorted(t, key=lambda m: m[5:])].cumsum(axis=1)"

long:
  right:
    - "d = pd.concat(pd.DataFrame({'id': df.id, 'field': f, 'value': df[f]}) for f in sorted(['{c}', '{d}']))\nd[d.value.notna()].sort_values('id', kind='stable')"
  wrong:
    "Drop missing values.":
      - "df.dropna(subset=['{c}', '{d}']).melt('id', ['{c}', '{d}'], 'field').sort_values(['id', 'field'])"
      - "df.melt('id', ['{c}', '{d}'], 'field').query('value > 0').sort_values(['id', 'field'])"
    "Sort by id, then by field.":
      - "df.melt('id', ['{c}', '{d}'], 'field').dropna().sort_values(['id', 'value'])"
  also_wrong:
    - "df.melt('id', ['{c}', '{d}'], 'field').dropna().drop_duplicates(['id', 'value']).sort_values(['id', 'field'])"
    - "df.melt('id', ['{c}', '{d}'], 'field').fillna(0).sort_values(['id', 'field'])"
    - "df.melt('id', ['{c}', '{d}'], 'field').dropna().sort_values(['id', 'field'], ascending=[True, False])"

bins:
  right:
    - "np.where(df.{c}.isna(), 'none', np.array(['low', 'mid', 'high'])[np.digitize(df.{c}, [{t}, {t} + 3])])"
  wrong:
    "A missing value is 'none'.":
      - "['low' if x < {t} else 'mid' if x < {t} + 3 else 'high' if x else 'none' for x in df.{c}]"
      - "['none' if not x else 'low' if x < {t} else 'mid' if x < {t} + 3 else 'high' for x in df.{c}.fillna(0)]"
    "Keep the row order.":
      - "s = df.sort_values('id').{c}\nnp.select([s < {t}, s < {t} + 3, s.notna()], ['low', 'mid', 'high'], 'none')"
  also_wrong:
    - "s = df.{c}\nnp.select([s < {t}, s <= {t} + 3, s == s], ['low', 'mid', 'high'], 'none')"
    - "pd.cut(df.{c}, [0, {t} - 0.5, {t} + 2.5, 999], labels=['low', 'mid', 'high']).astype(object).fillna('none')"
    - "pd.cut(df.{c}, [0, {t}, {t} + 3, df.{c}.max()], right=False, labels=['low', 'mid', 'high']).astype(object).fillna('none')"
    - "s = df.{c}\nnp.select([s.isna(), s < {t}, s < {t} + 3, s <= 18], ['none', 'low', 'mid', 'high'], 'none')"
    - "pd.cut(df.{c}, [0, {t}, {t} + 3, 100], right=False, labels=['low', 'mid', 'high']).astype(object).fillna('none')"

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
  also_wrong:
    - "(df.{c}.round() // {n} * {n}).value_counts().sort_index().nlargest(3).index"
    - "(df.{c}[df.{c} > 0] // {n} * {n}).value_counts().sort_index().nlargest(3).index"
    - "(df.{c} // {n} * {n}).value_counts().sort_index().nlargest(3, keep='all').index"
    - "pd.cut(df.{c}, np.arange(0, df.{c}.max() + {n}, {n}), right=False).value_counts(sort=False).loc[lambda s: s > 0].nlargest(3).index.map(lambda i: i.left).tolist()"
    - "((df.{c} - df.{c}.min()) // {n} * {n}).value_counts().sort_index().nlargest(3).index"
    - "s = df.{c}.dropna()\nn, edges = np.histogram(s, np.arange(0, s.max() + 2 * {n}, {n}))\npd.Series(n, edges[:-1]).nlargest(3).index"

last:
  right:
    - "key = df.{p}.map(lambda x: tuple(x.casefold().split()))\ndf[df.{a} == df.{a}.groupby(key).transform('max')].id.groupby(key).max().tolist()"
  wrong:
    "Names that differ only in case or spaces are the same.":
      - "df.sort_values(['{a}', 'id']).groupby(df.{p}.str.strip().str.lower()).id.last()"
    "On one date the larger id wins.":
      - "df.id[df.groupby(df.{p}.str.lower().str.replace(' ', '')).{a}.idxmax()]"
  also_wrong:
    - "df.sort_values(['{a}', 'id']).groupby(df.{p}.str.lower().str.split().str[0]).id.last()"
    - "df.sort_values(['{a}', 'id']).groupby(df.{p}.str.lower().str.split().str[-1]).id.last()"
    - "df.sort_values(['{a}', 'id']).groupby(df.{p}.str.lower().str.strip().str.replace('  ', ' ')).id.last()"
    - "k = df.{p}.str.lower().str.replace(' ', '')\ndf.id[df.{a} == df.{a}.groupby(k).transform('max')]"

dups:
  right:
    - "rows = list(zip(df.id, df.{k}.str.strip().str.upper(), df.{c}))\n[i for i, k, x in rows if any(j < i and k == m and x == y for j, m, y in rows)]"
  wrong:
    "Ignore case and outer spaces in `{k}`.":
      - "d = df.assign(x=df.{k}.str.lower()).dropna(subset='{c}').sort_values('id')\nd.id[d.duplicated(['x', '{c}'])]"
    "A row with no `{c}` is never a duplicate.":
      - "d = df.assign(x=df.{k}.str.strip().str.lower()).sort_values('id')\nd.id[d.duplicated(['x', '{c}'])]"
  also_wrong:
    - "d = df.assign(z=df.{k}.str.strip().str.lower()).dropna(subset='{c}').sort_values('id')\nd.id[d.groupby(['z', '{c}']).cumcount() == 1]"
    - "d = df.assign(z=df.{k}.str.strip().str.lower()).fillna({'{c}': 0}).sort_values('id')\nd.id[d.duplicated(['z', '{c}']) & (d.{c} > 0)]"
    - "d = df.assign(z=df.{k}.str.rstrip().str.lower()).dropna(subset='{c}').sort_values('id')\nd.id[d.duplicated(['z', '{c}'])]"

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
  also_wrong:
    - "sorted(df.id[df.{c}.fillna(0) > df.{r}.map(df.set_index('id').{c}).fillna(0)])"
    - "p = df.{r}.map(df.set_index('id').{c})\nsorted(df.id[(df.{c} > p) & (p > 0)])"
    - "sorted(df.id[(df.{c} > df.{r}.map(df.set_index('id').{c})) & (df.{r} < df.id)])"
    - "p = df.{r}.map(df.set_index('id').{c})\nsorted(df.id[df.{r}.notna() & df.{c}.notna() & ~(df.{c} <= p)])"
    - "c = df.set_index('id').{c}\nsorted((i for i, r in zip(df.id, df.{r}) if r == r and c[i] > c[r]))"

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
  also_wrong:
    - "df.id.map(df.drop_duplicates(['{r}', '{c}']).groupby('{r}').{c}.sum()).fillna(0) + df.{c}.fillna(0)"
    - "df.id.map(df.groupby('{r}').{c}.sum(skipna=False)).fillna(0) + df.{c}.fillna(0)"
    - "df.id.map(df[df.{r}.isin(df.id[df.{r}.isna()])].groupby('{r}').{c}.sum()).fillna(0) + df.{c}.fillna(0)"
    - "(df.id.map(df.groupby('{r}').{c}.sum()).fillna(0) + df.{c}.fillna(0)).round(2)"
    - "(df.id.map(df.groupby('{r}').{c}.sum()).fillna(0) + df.{c}.fillna(0)).round(4)"

pair:
  right:
    - "from itertools import combinations\n[sorted([x.id, y.id]) for _, g in df.dropna(subset='{a}').groupby('{k}') for x, y in combinations(g.itertuples(), 2) if abs(x.{a} - y.{a}).days <= 3]"
  wrong:
    "Give each pair once, as [smaller id, larger id].":
      - "m = df.merge(df, on='{k}')\nm = m[(m.id_x != m.id_y) & (m.{a}_y - m.{a}_x).dt.days.between(0, 3)]\nnp.sort(m[['id_x', 'id_y']].values)"
    "Ignore missing dates.":
      - "m = df.merge(df, on='{k}')\nm[(m.id_x < m.id_y) & ~((m.{a}_x - m.{a}_y).abs().dt.days > 3)][['id_x', 'id_y']].values"
  also_wrong:
    - "m = df.merge(df, on='{k}')\nm[(m.id_x < m.id_y) & abs(m.{a}_x - m.{a}_y).dt.days.between(1, 3)][['id_x', 'id_y']].values"
    - "m = df.merge(df, on='{k}')\nm[(m.id_x < m.id_y) & (abs(m.{a}_x.dt.dayofyear - m.{a}_y.dt.dayofyear) < 4)][['id_x', 'id_y']].values"
    - "m = df.merge(df, on='{k}')\nm[(m.id_x < m.id_y) & (m.{a}_x.dt.month == m.{a}_y.dt.month) & (abs(m.{a}_x - m.{a}_y).dt.days < 4)][['id_x', 'id_y']].values"
    - "d = df.dropna(subset='{a}').sort_values('{a}')\ng = d.groupby('{k}')\nd = d.assign(o=g.id.shift())[g.{a}.diff().dt.days <= 3]\nnp.sort(d[['id', 'o']].values)"
