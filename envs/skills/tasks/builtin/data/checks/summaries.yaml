# Model-written checks of the patterns in ../patterns/summaries.yaml. `Checks` in checks.py explains the keys.
over:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "d = df[df.{c} * len(df) > df.{c}.sum()]\nd.nlargest(len(d), '{c}').id"
    - "df[(df.{c} - df.{c}.mean()) / df.{c}.std() > 0].sort_values('{c}', ascending=False).id"
  also_wrong:
    - "df[df.{c} >= df.{c}.mean()].sort_values('{c}', ascending=False).id"
    - "df[df.{c} > round(df.{c}.mean())].sort_values('{c}', ascending=False).id"
    - "df[df.{c} > int(df.{c}.mean())].sort_values('{c}').id[::-1]"
    - "df[df.{c} > round(df.{c}.mean(), 1)].sort_values('{c}').id[::-1]"
    - "df[df.{c} >= df.{c}.mean() + 0.25].sort_values('{c}').id[::-1]"
    - "df[df.{c} > round(df.{c}.mean(), 2)].sort_values('{c}').id[::-1]"

best:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "d = df.groupby('{k}').filter(lambda g: len(g) >= 2)\nd.loc[d.groupby('{k}').{c}.idxmax()].set_index('{k}').id"
  also_wrong:
    - "df.sort_values('{c}').groupby('{k}').id.last()"
    - "df.groupby('{k}').filter(lambda g: len(g) > 2).sort_values('{c}').groupby('{k}').id.last()"
    - "g = df.assign(z=df.{c}.astype(int)).set_index('id').groupby('{k}').z\ng.idxmax()[g.size() > 1]"
    - "g = df.set_index('id').groupby('{k}').{c}\ng.idxmax()[g.size() > g.size().min()]"

pct:
  right:
    - "(df.{c} / df.{c}.sum() * 100).groupby(df.{k}).sum().round(1)"
  wrong:
    "Round to 1 decimal.":
      - "(df.groupby('{k}').{c}.sum() / df.{c}.sum() * 100).round(2).round(1)"
      - "df.groupby('{k}').{c}.sum() / df.{c}.sum() * 1000 // 1 / 10"
  also_wrong:
    - "df.groupby('{k}').{c}.sum().div(df.{c}.sum()).round(2) * 100"
    - "(df.{c} / df.{c}.sum() * 100).round(1).groupby(df.{k}).sum()"
    - "s = (df.groupby('{k}').{c}.sum() / df.{c}.sum() * 100).round(1)\ns[s > 0]"
    - "s = (df.groupby('{k}').{c}.sum() / df.{c}.sum() * 100).round(1)\ns.iloc[-1] = 100 - s.iloc[:-1].sum()\ns"

unit:
  right:
    - "np.interp(df.{c}, [df.{c}.min(), df.{c}.max()], [0, 1]).round(3)"
  wrong:
    "Keep the row order, and round to 3 decimals.":
      - "s = df.sort_values('id').{c}\n((s - s.min()) / (s.max() - s.min())).round(3)"
      - "s = df.{c}\n((s - s.min()) / (s.max() - s.min())).round(4).round(3)"
  also_wrong:
    - "s = df.{c} - df.{c}.min()\nnp.floor(s / s.max() * 1000) / 1000"
    - "s = df.{c} - df.{c}.min()\n(s / (s.max() + 0.001)).round(3)"

zs:
  right:
    - "import statistics as st\nx = df.{c}.tolist()\nm, s = st.mean(x), st.stdev(x)\n[round((v - m) / s, 2) for v in x]"
  wrong:
    "Use the sample standard deviation, keep the row order, and round to 2 decimals.":
      - "((df.{c} - df.{c}.mean()) / np.std(df.{c}.values)).round(2)"
      - "((df.{c} - round(df.{c}.mean(), 2)) / round(df.{c}.std(), 2)).round(2)"
  also_wrong:
    - "s = df.{c}\n((s - s.mean()) / s.std()).round(3).round(2)"

mid:
  right:
    - "import statistics as st\na, _, b = st.quantiles(df.{c}.tolist(), method='inclusive')\n[i for i, x in zip(df.id, df.{c}) if a <= x <= b]"
  wrong:
    "Both ends count, and quartiles are interpolated linearly.":
      - "df.id[(df.{c} > df.{c}.quantile(.25)) & (df.{c} <= df.{c}.quantile(.75))]"
      - "x = sorted(df.{c})\ndf.id[df.{c}.between(x[len(x) // 4], x[3 * len(x) // 4])]"
      - "import statistics as st\na, _, b = st.quantiles(df.{c}.tolist())\ndf.id[df.{c}.between(a, b)]"
  also_wrong:
    - "df.id[df.{c}.between(*df.{c}.quantile([0.25, 0.75]).astype(int))]"
    - "df.id[df.{c}.between(*df.{c}.quantile([0.25, 0.75]).round())]"
    - "df.id[df.{c}.between(np.floor(df.{c}.quantile(0.25)), np.ceil(df.{c}.quantile(0.75)))]"
    - "df.id[df.{c}.between(*np.percentile(df.{c}, [25, 75], method='hazen'))]"

five:
  right:
    - "d = df.{c}.describe()\n{'min': d['min'], 'median': d['50%'], 'mean': round(d['mean'], 1), 'max': d['max']}"
  wrong:
    "Round to 1 decimal only the mean.":
      - "s = df.{c}\ndict(min=s.min(), median=round(s.median(), 2), mean=round(s.mean(), 1), max=s.max())"
      - "s = df.{c}\ndict(min=s.min(), median=s.median(), mean=round(s.mean(), 2), max=s.max())"
  also_wrong:
    - "s = df.{c}\ndict(min=s.min(), median=sorted(s)[len(s) // 2], mean=round(s.mean(), 1), max=s.max())"
    - "s = df.{c}\n{**s.agg(['min', 'median', 'max']), 'mean': s.mean().round(2).round(1)}"
    - "s = df.{c}\ndict(min=s.min(), max=s.max(), median=s.median().round(1), mean=s.mean().round(1))"
    - "s = df.{c}\ndict(min=round(s.min(), 1), max=s.max(), median=s.median(), mean=s.mean().round(1))"
    - "s = df.{c}\ndict(min=s.min(), max=round(s.max(), 1), median=s.median(), mean=s.mean().round(1))"
    - "s = df.{c}\ndict(min=s.min(), max=s.max(), median=s.median(), mean=s.mean() * 10 // 1 / 10)"
    - "s = df.{c}\ndict(min=round(s.min(), 2), max=round(s.max(), 2), median=s.median(), mean=s.mean().round(1))"

lift:
  assumes: ["df.{c}[~df.{f}].sum() > 0"]
  right:
    - "a, b = (np.mean([x for x, f in zip(df.{c}, df.{f}) if f == side]) for side in (True, False))\nround((a - b) / b * 100, 1)"
  wrong:
    "It is negative if lower.":
      - "a, b = df.{c}[df.{f}].mean(), df.{c}[~df.{f}].mean()\nround(abs(a - b) / b * 100, 1)"
      - "a, b = df.{c}[df.{f}].mean(), df.{c}[~df.{f}].mean()\nround(max(a / b - 1, 0) * 100, 1)"
    "Round to 1 decimal.":
      - "m = df.groupby('{f}').{c}.mean().round(1)\nround((m[True] / m[False] - 1) * 100, 1)"
  also_wrong:
    - "a, b = df.{c}.groupby(df.{f}).mean()\nint((b / a * 100 - 100) * 10) / 10"
    - "a, b = df.{c}.groupby(df.{f}).mean().round(2)\nround(b / a * 100 - 100, 1)"
    - "a, b = df.{c}.groupby(df.{f}).mean()\nround(round(b / a * 100 - 100, 2), 1)"
    - "a, b = df.{c}.groupby(df.{f}).mean()\n(b / a * 100 - 100) * 10 // 1 / 10"
    - "a, b = df.{c}.groupby(df.{f}).mean()\nround((b - a) / min(a, b) * 100, 1)"

beat:
  right:
    - "sorted(r.id for r in df.itertuples() if r.{c} > np.median(df.{c}[df.{k} == r.{k}]))"
  wrong:
    "Sort the ids ascending.":
      - "df[df.{c} > df.groupby('{k}').{c}.transform('median')].sort_values(['{k}', 'id']).id"
  also_wrong:
    - "sorted(df.id[df.{c} > df.groupby('{k}').{c}.transform('median').round()])"
    - "sorted(df.id[df.{c} > df.groupby('{k}').{c}.transform(lambda s: s.quantile(0.5, interpolation='higher'))])"
    - "sorted(df.id[df.{c} >= df.groupby('{k}').{c}.transform('median') + 1])"

most:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "d = df.sort_values('{c}', ascending=False)\nd.id[:((d.{c} / d.{c}.sum()).cumsum() >= .5).argmax() + 1]"
    - "d = df.sort_values('{c}', ascending=False)\nd.id[:((d.{c} / d.{c}.sum() * 100).cumsum() >= 50).argmax() + 1]"
  wrong:
    "Include the row that reaches the half.":
      - "d = df.sort_values('{c}', ascending=False)\nd.id[d.{c}.cumsum() <= d.{c}.sum() / 2]"
      - "d = df.sort_values('{c}', ascending=False)\nd.id[:(d.{c}.cumsum() > d.{c}.sum() / 2).argmax() + 1]"
  also_wrong:
    - "s = df.set_index('id').{c}.sort_values()[::-1]\ns.index[s.cumsum() - s < s.sum() // 2]"
    - "s = df.set_index('id').{c}.sort_values()[::-1]\ns.index[((s.cumsum() - s) / s.sum()).round(2) < 0.5]"

jump:
  right:
    - "s = df.sort_values('id').{c}\nmax((s - s.shift()).max(), (s.shift() - s).max())"
  wrong:
    "Give it as a positive number, unrounded.":
      - "max(df.sort_values('id').{c}.diff().dropna(), key=abs)"
      - "round(df.sort_values('id').{c}.diff().abs().max(), 1)"
      - "abs(df.sort_values('id').{c}.diff().min())"
  also_wrong:
    - "s = df.sort_values('id').{c}\n(s - s.shift(fill_value=0)).abs().max()"
    - "df.sort_values('id').{c}.diff()[2:].abs().max()"
    - "df.sort_values('id').{c}.diff()[:-1].abs().max()"
    - "s = df.sort_values('id').{c}\nabs(s - np.roll(s, 1)).max()"
    - "round(df.sort_values('id').{c}.diff().abs().max())"
    - "round(df.sort_values('id').{c}.diff().abs().max(), 2)"
    - "round(df.sort_values('id').{c}.diff().abs().max(), 4)"

ends:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "x = [i for _, i in sorted(zip(df.{c}, df.id))]\nx[:2] + x[::-1][:2]"
  also_wrong:
    - "d = df.sort_values('{c}')\n[*d.id.head(2), *d.id.tail(2)]"
    - "[*df.id[df.{c}.isin(df.{c}.nsmallest(2))], *df.nlargest(2, '{c}').id]"
    - "df.sort_values('{c}', key=lambda s: s.astype(int), kind='stable').id.iloc[[0, 1, -1, -2]]"
