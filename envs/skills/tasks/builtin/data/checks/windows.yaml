# Model-written checks of the patterns in ../patterns/windows.yaml. `Checks` in checks.py explains the keys.
roll:
  right:
    - "x = df.sort_values('id').{c}.tolist()\n[np.mean([v for v in x[max(i + 1 - {n}, 0):i + 1] if v == v] or [0]) for i in range(len(x))]"
  wrong:
    "Average the values that the window has, and use 0 if it has none.":
      - "df.sort_values('id').{c}.fillna(0).rolling({n}, min_periods=1).mean()"
      - "df.sort_values('id').{c}.rolling({n}, min_periods=1).mean().ffill().fillna(0)"
    "Don't round.":
      - "df.sort_values('id').{c}.rolling({n}, min_periods=1).mean().fillna(0).round(4)"
  also_wrong:
    - "df.sort_values('id').{c}.rolling({n}, min_periods=1).mean().round(6).fillna(0)"
    - "s = df.sort_values('id').{c}\ns.rolling({n}, min_periods=1).mean().where(s.notna()).fillna(0)"
    - "df.sort_values('id').{c}.dropna().rolling({n}, min_periods=1).mean().reindex(df.sort_values('id').index).ffill().fillna(0)"
    - "s = df.sort_values('id').{c}.rolling({n}, min_periods=1).mean()\ns.bfill(limit_area='outside').fillna(0)"

run:
  right:
    - "d = df.sort_values('id')\ndf.id.map(dict(zip(d.id, d.groupby('{k}').{c}.transform(lambda s: np.nancumsum(s)))))"
  wrong:
    "A missing `{c}` counts as 0.":
      - "df.sort_values('id').groupby('{k}').{c}.cumsum().fillna(0).sort_index()"
    "Give the totals in the table's own row order.":
      - "df.sort_values('id').fillna({'{c}': 0}).groupby('{k}').{c}.cumsum()"
  also_wrong:
    - "df.sort_values('id').groupby('{k}').{c}.cumsum().groupby(df.{k}).ffill().sort_index()"
    - "df.sort_values('id').groupby('{k}').{c}.cumsum().ffill().fillna(0).sort_index()"
    - "df.sort_values('id').{c}.fillna(0).groupby(df.{k}).cumsum().sort_index().round(1)"
    - "df.sort_values('id').{c}.fillna(0).groupby(df.{k}).cumsum().sort_index().round(2)"
    - "df.sort_values('id').{c}.fillna(0).groupby(df.{k}).cumsum().sort_index().where(df.duplicated('{k}', keep=False), 0)"

high:
  right:
    - "best, result = -np.inf, []\nfor i, x in sorted(zip(df.id, df.{c})):\n    if x > best:\n        best = x\n        result.append(i)"
  wrong:
    "Equalling the record doesn't count.":
      - "d = df.dropna(subset='{c}').sort_values('id')\nd.id[d.{c} >= d.{c}.cummax()]"
    "Skip missing values; the first known value is a record.":
      - "d = df.dropna(subset='{c}').sort_values('id')\nd.id[d.{c} > d.{c}.cummax().shift(fill_value=0)]"
      - "d = df.sort_values('id')\nd.id[d.{c} > d.{c}.cummax().shift().fillna(-1)]"
      - "df.set_index('id').{c}.sort_index().fillna(0).cummax().drop_duplicates().index"
  also_wrong:
    - "d = df.dropna(subset='{c}').sort_values('id')\nd.id[d.{c} > d.{c}.cummax().shift()]"
    - "d = df.sort_values('id')\nd.id[d.{c}.notna() & ~(d.{c} <= d.{c}.cummax().shift())]"
    - "d = df.dropna(subset='{c}').sort_values('id')\nd.id[d.{c} > d.{c}.shift(fill_value=-1)]"
    - "d = df.dropna(subset='{c}').sort_values('id')\nd.id[d.{c} > d.{c}.rolling(10, 1).max().shift(fill_value=-1)]"

streak:
  right:
    - "[len(x) for x in ''.join('x' if v >= {t} else ' ' for v in df.sort_values('id').{c}).split()]"
  wrong:
    "A missing value ends a run.":
      - "s = df.sort_values('id').{c}\n(s >= {t}).groupby((s < {t}).cumsum()).sum().loc[lambda x: x > 0].tolist()"
    "List the runs as they occur.":
      - "s = df.sort_values('id').{c} >= {t}\n(~s).cumsum()[s].value_counts().tolist()"
  also_wrong:
    - "n, result = 0, []\nfor x in df.sort_values('id').{c}:\n    if x >= {t}:\n        n += 1\n    elif n:\n        result.append(n)\n        n = 0"
    - "s = df.sort_values('id').{c}.ffill() >= {t}\ns[s].groupby((~s).cumsum()).size()"
    - "s = df.sort_values('id').{c} >= {t}\ns[s].groupby((~s).cumsum()).size().loc[lambda x: x > 1].tolist()"
    - "s = df.sort_values('id').{c} >= {t}\ns[s].groupby((~s).cumsum()).size().loc[lambda x: x.index > 0].tolist()"
    - "s = df.sort_values('id').{c} >= {t}\ns[s].groupby((~s).cumsum()).size().clip(upper=4).tolist()"

grow:
  # The question speaks only of months between the first and the last.
  assumes: ["df.groupby(df.{a}.dt.to_period('M')).{c}.count().iloc[[0, -1]].all()"]
  right:
    - "m = df.{a}.dt.to_period('M')\n{str(x): df.{c}[m == x].sum() - df.{c}[m == x - 1].sum() for x in pd.period_range(m.min() + 1, m.max())}"
  wrong:
    "Write months as 'YYYY-MM' and leave out the first.":
      - "df.resample('MS', on='{a}').{c}.sum().diff().fillna(0).to_period('M')"
      - "s = df.resample('MS', on='{a}').{c}.sum().diff().dropna()\n{'%d-%d' % (x.year, x.month): v for x, v in s.items()}"
    "A month between with no values totals 0.":
      - "df.groupby(df.{a}.dt.to_period('M')).{c}.sum().diff().dropna()"
    "Don't round.":
      - "df.resample('MS', on='{a}').{c}.sum().diff().dropna().round(1).to_period('M')"
  also_wrong:
    - "df.resample('MS', on='{a}').{c}.sum(min_count=1).diff()[1:].fillna(0).to_period('M')"
    - "s = df.resample('MS', on='{a}').{c}.sum().diff()[1:].to_period('M')\ns[s != 0]"
    - "df.resample('MS', on='{a}').{c}.sum(min_count=1).ffill().diff()[1:].to_period('M')"
    - "df.resample('MS', on='{a}').{c}.sum().diff()[1:].round().to_period('M')"
    - "s = df.dropna(subset='{c}').groupby(df.{a}.dt.to_period('M')).{c}.sum()\ns.reindex(pd.period_range(s.index[0], s.index[-1])).diff()[1:]"
    - "m = df.{a}.dt.to_period('M')\ns = df.{c}.groupby(m).sum()\n(s - s.reindex(s.index - 1, fill_value=0).values)[1:]"
    - "df.resample('MS', on='{a}').{c}.sum().diff()[1:].round(2).to_period('M')"
    - "df.resample('MS', on='{a}').{c}.sum().diff()[1:].round(4).to_period('M')"
    - "df.drop_duplicates(['{a}', '{c}']).resample('MS', on='{a}').{c}.sum().diff()[1:].to_period('M')"
