# Model-written checks of the patterns in ../patterns/ranking.yaml. `Checks` in checks.py explains the keys.
top:
  assumes: ["df.{c}.count() >= {n}"]
  right:
    - "d = df.sort_values('id')\nr = d.{c}.rank(method='first', ascending=False)\nd.id[r[r <= {n}].sort_values().index]"
  wrong:
    "Of equal rows the smaller id comes first.":
      - "df.sort_values('{c}', ascending=False, kind='stable').id.head({n})"
      - "df.nlargest({n}, '{c}').sort_values(['{c}', 'id'], ascending=[False, True]).id"
    "Leave out rows where `{c}` is missing.":
      - "df.dropna().sort_values(['{c}', 'id'], ascending=[False, True]).id.head({n})"
      - "df.fillna({'{c}': 0}).sort_values(['{c}', 'id'], ascending=[False, True]).id.head({n})"
  also_wrong:
    - "df.sort_values('id').nlargest({n}, '{c}', keep='all').id"
    - "df.sort_values(['{c}', 'id'], ascending=[False, True]).drop_duplicates('{c}').id[:{n}]"
    - "df.fillna({'{c}': df.{c}.mean()}).sort_values(['{c}', 'id'], ascending=[False, True]).id[:{n}]"
    - "df[df.{c} > 0].sort_values(['{c}', 'id'], ascending=[False, True]).id[:{n}]"
    - "df.assign(z=df.{c} // 1).sort_values(['z', 'id'], ascending=[False, True]).id[:{n}]"

rank:
  right:
    - "df.groupby('{k}').{c}.transform(lambda s: s.map({x: i + 1 for i, x in enumerate(sorted(set(s.dropna()), reverse=True))})).fillna(0)"
  wrong:
    "Equal values share a rank and no rank is skipped.":
      - "df.groupby('{k}').{c}.rank(method='first', ascending=False).fillna(0)"
    "A missing `{c}` gets 0.":
      - "df.{c}.fillna(0).groupby(df.{k}).rank(method='dense', ascending=False)"
      - "df.groupby('{k}').{c}.rank(method='dense', ascending=False).where(df.{c} > 0, 0)"
    "Keep the row order.":
      - "df.sort_values('{k}', kind='stable').groupby('{k}').{c}.rank(method='dense', ascending=False).fillna(0)"
  also_wrong:
    - "df.groupby('{k}').{c}.rank(method='dense', ascending=False, na_option='bottom')"
    - "df.groupby('{k}').{c}.rank(method='max', ascending=False).fillna(0)"
    - "df.groupby('{k}').{c}.rank(method='dense', ascending=False).where(df.groupby('{k}').{c}.transform('count') > 1).fillna(0)"

freq:
  odd_cells: [Valley, Ultra, Alpha Two]
  right:
    - "from collections import Counter\nn = Counter(df.{k}.fillna('Unknown'))\nsorted(sorted(n), key=n.get, reverse=True)"
  wrong:
    "Count a missing value as 'Unknown'.":
      - "n = df.{k}.value_counts()\nsorted(n.index, key=lambda x: (-n[x], x)) + ['Unknown'] * int(df.{k}.isna().any())"
      - "n = {**df.{k}.value_counts(), 'Unknown': df.{k}.isna().sum()}\nsorted(n, key=lambda x: (-n[x], x))"
    "Break ties alphabetically.":
      - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index, key=lambda x: (n[x], x), reverse=True)"
  also_wrong:
    - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index, key=lambda x: (-n[x], x == 'Unknown', x))"
    - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index, key=lambda x: (-n[x], x != 'Unknown', x))"
    - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index[n > 1], key=lambda x: (-n[x], x))"
    - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index, key=lambda x: (-n[x], x == 'Unknown', x))"
    - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index, key=lambda x: (-n[x], x[0]))"
    - "n = df.{k}.fillna('Unknown').value_counts()\nsorted(n.index, key=lambda x: (-n[x], x))[:5]"

fill:
  right:
    - "import statistics as st\n[x if x == x else st.median(df.{c}[df.{k} == k].dropna().tolist() or [0]) for k, x in zip(df.{k}, df.{c})]"
  wrong:
    "Use 0 where the whole group is missing.":
      - "df.{c}.fillna(df.groupby('{k}').{c}.transform('median')).fillna(df.{c}.median())"
    "Keep the row order.":
      - "pd.concat(s.fillna(s.median()) for _, s in df.groupby('{k}').{c}).fillna(0)"
  also_wrong:
    - "df.{c}.fillna(df.groupby('{k}').{c}.transform('median').round(2)).fillna(0)"
    - "df.{c}.fillna(df.groupby('{k}').{c}.transform(lambda s: s.quantile(0.5, interpolation='lower'))).fillna(0)"
    - "df.{c}.fillna(df.{c}.fillna(0).groupby(df.{k}).transform('median'))"
    - "s = df.{c}.replace(0, np.nan)\ns.fillna(s.groupby(df.{k}).transform('median')).fillna(0)"
    - "s = df.groupby('{k}').{c}.transform('median')\ndf.{c}.fillna(s.round(1)).fillna(0)"
    - "df.{c}.fillna(df.groupby('{k}').{c}.transform('median')).ffill().fillna(0)"
    - "df.{c}.fillna(df.groupby('{k}').{c}.transform(lambda s: s.drop_duplicates().median())).fillna(0)"
    - "df.{c}.fillna(df.groupby('{k}').{c}.transform(lambda s: s.median() if s.count() > 1 else 0))"

holes:
  right:
    - "df.assign(x=df.{c}.isna() * 100, y=df.{k}.fillna('Unknown')).pivot_table('x', 'y').x.round(1)"
  wrong:
    "Group rows with no `{k}` under 'Unknown'.":
      - "(df.{c}.isna().groupby(df.{k}, dropna=False).mean() * 100).round(1)"
    "Round to 1 decimal.":
      - "df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean().round(2) * 100"
  also_wrong:
    - "k = df.{k}.fillna('Unknown')\n(k[df.{c}.isna()].value_counts() / k.value_counts() * 100).dropna().round(1)"
    - "s = (df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean() * 100).round(1)\ns[s < 100]"
    - "(df.{c}.fillna(0).eq(0).groupby(df.{k}.fillna('Unknown')).mean() * 100).round(1)"
    - "{'Unknown': 0, **(df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean() * 100).round(1)}"
    - "df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean() * 1000 // 1 / 10"
    - "(df.{c}.isna().groupby(df.{k}.fillna('Unknown')).mean() * 100).round(2).round(1)"

tied:
  right:
    - "sorted(i for _, g in df.groupby('{k}') for i in g.id[g.{c} == g.{c}.max()])"
  wrong:
    "Keep all rows that tie, ignore missing values, and sort the ids ascending.":
      - "sorted(df.id[df.dropna(subset='{c}').groupby('{k}').{c}.idxmax()])"
      - "s = df.{c}.fillna(0)\nsorted(df.id[s == s.groupby(df.{k}).transform('max')])"
      - "sorted(df.merge(df.groupby('{k}').{c}.max().reset_index()).id)"
  also_wrong:
    - "sorted(df.id[df.{c}.isin(df.groupby('{k}').{c}.max().dropna())])"
    - "sorted(df[df.{c} == df.groupby('{k}').{c}.transform('max')].groupby('{k}').head(2).id)"
    - "sorted(df.id[(df.{c} == df.groupby('{k}').{c}.transform('max')) & (df.{c} > 0)])"
    - "sorted(df.id[(df.{c} == df.groupby('{k}').{c}.transform('max')) & df.duplicated('{k}', keep=False)])"

next:
  right:
    - "d = df.dropna(subset='{c}').drop_duplicates(['{k}', '{c}']).sort_values('{c}')\nd.groupby('{k}').nth(-2).set_index('{k}').{c}"
  wrong:
    "Ignore missing values, and leave out a `{k}` that has no such value.":
      - "df.groupby('{k}').{c}.agg(lambda s: s.dropna().drop_duplicates().nlargest(2).min()).dropna()"
      - "df.groupby('{k}').{c}.agg(lambda s: s[s < s.max()].max())"
      - "s = df.{c}.fillna(0)\ns[s < s.groupby(df.{k}).transform('max')].groupby(df.{k}).max()"
  also_wrong:
    - "df[df.groupby('{k}').{c}.rank(method='min', ascending=False) == 2].groupby('{k}').{c}.max()"
    - "s = df[df.{c} < df.groupby('{k}').{c}.transform('max')].groupby('{k}').{c}.max()\ns[s > 0]"
    - "df.groupby('{k}').{c}.agg(lambda s: s[s < s.max()].max() if s.nunique() > 2 else np.nan).dropna()"
    - "df.groupby('{k}').{c}.agg(lambda s: s[s < s.max()].max() if s.count() else 0).dropna()"

near:
  assumes: ["df.{c}.count() >= 4"]
  right:
    - "d = df.dropna(subset='{c}')\nd.id.values[np.lexsort((d.id, (d.{c} - {t}) ** 2))[:4]]"
  wrong:
    "Of equally close rows the smaller id comes first.":
      - "df.assign(x=(df.{c} - {t}).abs()).sort_values(['x', '{c}', 'id']).id.head(4)"
    "Leave out rows where `{c}` is missing.":
      - "df.assign(x=(df.{c}.fillna(0) - {t}).abs()).sort_values(['x', 'id']).id.head(4)"
      - "df.assign(x=(df.{c} - {t}).abs()).dropna().sort_values(['x', 'id']).id.head(4)"
  also_wrong:
    - "s = abs(df.set_index('id').{c} - {t})\ns[s > 0].sort_index().nsmallest(4).index"
    - "abs(df.set_index('id').{c} - {t}).fillna(0).sort_index().nsmallest(4).index"
    - "abs(df.set_index('id').{c}.fillna(df.{c}.mean()) - {t}).sort_index().nsmallest(4).index"
    - "d = df.assign(x=(df.{c} - {t}).abs())\nd.sort_values(['x', '{c}', 'id'], ascending=[True, False, True]).id[:4]"
    - "abs(df.set_index('id').{c} - {t}).sort_index().nsmallest(4, keep='all').index"

pass:
  right:
    - "pd.Series(np.select([df.{c} < {t}, df.{c} >= {t}], ['below', 'reached'], 'missing')).value_counts().reindex(['below', 'reached', 'missing'], fill_value=0)"
  wrong:
    "Use the keys 'below', 'reached' and 'missing'.":
      - "pd.Series(np.select([df.{c} < {t}, df.{c} >= {t}], ['below', 'reached'], 'missing')).value_counts()"
  also_wrong:
    - "s = df.{c}.round()\ndict(below=(s < {t}).sum(), reached=(s >= {t}).sum(), missing=s.isna().sum())"
    - "s = df.{c}\ndict(below=sum(s.between(0, {t}, 'neither')), reached=sum(s >= {t}), missing=sum(s != s))"
    - "s = df.{c}\ndict(below=sum(s <= {t} - 1), reached=sum(s >= {t}), missing=sum(s != s))"
    - "s = df.{c}\ndict(below=sum(s < {t}), reached=sum(s >= {t}), missing=df.isna().any(axis=1).sum())"
    - "s = df.{c}\ndict(below=sum(s < {t}), reached=sum(s >= {t}), missing=sum(s.fillna(0) == 0))"
    - "s = df.{c}\n{**(s.dropna() < {t}).map({True: 'below', False: 'reached'}).value_counts(), 'missing': s.isna().sum()}"
    - "s = df.{c}\nd = dict(below=sum(s < {t}), reached=sum(s >= {t}))\n{**d, 'missing': s.isna().sum()} if s.isna().any() else d"
    - "s = df.{c}\nn = dict(below=sum(s < {t}), reached=sum(s >= {t}), missing=sum(s != s))\n{k: x for k, x in n.items() if x or k != 'below'}"

carry:
  right:
    - "x = df.sort_values('id').{c}.tolist()\n[b if b == b else a if a == a else 0 for a, b in zip([0] + x, x)]"
  wrong:
    "Carry a value over one row at most; what is still missing becomes 0.":
      - "df.sort_values('id').{c}.ffill(limit=2).fillna(0)"
      - "x = df.sort_values('id').{c}.tolist()\nnp.nan_to_num([v if v == v else x[i - 1] for i, v in enumerate(x)])"
  also_wrong:
    - "df.sort_values('id').{c}.ffill(limit=1).bfill(limit=1).fillna(0)"
    - "df.sort_values('id').{c}.ffill(limit=1, limit_area='inside').fillna(0)"
    - "df.sort_values('id').{c}.replace(0, np.nan).ffill(limit=1).fillna(0)"
    - "s = df.sort_values('id').{c}\ns.ffill().where(s.notna() | s.shift().notna() & s.shift(-1).notna(), 0)"
    - "df.sort_values('id').{c}.ffill(limit=1).fillna(0).round(2)"

mode:
  right:
    - "{k: max(set(s), key=lambda x: ((s == x).sum(), x)) for k, s in df.dropna(subset='{j}').groupby('{k}').{j}}"
  wrong:
    "Of equally common values take the last in the alphabet.":
      - "df.dropna(subset='{j}').groupby('{k}').{j}.agg(lambda s: s.value_counts().idxmax())"
    "Ignore rows where `{j}` is missing.":
      - "df.groupby('{k}').{j}.agg(lambda s: s.mode().max())"
      - "df.dropna().groupby('{k}').{j}.agg(lambda s: s.mode().max())"
  also_wrong:
    - "df.fillna({'{j}': 'Unknown'}).groupby('{k}').{j}.agg(lambda s: s.mode().max())"
    - "df.dropna(subset='{j}').groupby('{k}').{j}.agg(lambda s: s.mode().iloc[:2].max())"
    - "df.dropna(subset='{j}').groupby('{k}').{j}.agg(lambda s: s[s.isin(s.mode())].iloc[-1])"
    - "df.groupby('{k}').{j}.agg(lambda s: s.value_counts(dropna=False).sort_index().iloc[::-1].idxmax()).dropna()"

cap:
  right:
    - "import statistics as st\nx = df.{c}.dropna().tolist()\nq = st.quantiles(x, n=10, method='inclusive')\nround(st.mean(min(max(v, q[0]), q[-1]) for v in x), 2)"
  wrong:
    "Ignore missing values, interpolate percentiles linearly, and round to 2 decimals.":
      - "s = df.{c}\nround(s.clip(*s.quantile([.1, .9])).sum() / len(s), 2)"
      - "s = df.{c}\nround(s.clip(*s.quantile([.1, .9], interpolation='nearest')).mean(), 2)"
      - "s = df.{c}\nround(s.clip(*s.quantile([.1, .9]).round(2)).mean(), 2)"
  also_wrong:
    - "s = df.{c}\ns.clip(*s.quantile([0.1, 0.9])).mean().round(3).round(2)"
    - "s = df.{c}\nint(s.clip(*s.quantile([0.1, 0.9])).mean() * 100) / 100"
    - "s = df.{c}\ns.clip(*s.drop_duplicates().quantile([0.1, 0.9])).mean().round(2)"
    - "s = df.{c}\ns.clip(*s.quantile([0.1, 0.9]).round(1)).mean().round(2)"
