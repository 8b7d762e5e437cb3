# Model-written checks of the patterns in ../patterns/summaries.yaml. `Checks` in checks.py explains the keys.
over:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "d = df[df.{c} * len(df) > df.{c}.sum()]\nd.nlargest(len(d), '{c}').id"
    - "df[(df.{c} - df.{c}.mean()) / df.{c}.std() > 0].sort_values('{c}', ascending=False).id"
  wrong_question:
    - "df[df.{c} >= df.{c}.mean()].sort_values('{c}', ascending=False).id"
    - "df[df.{c} > round(df.{c}.mean())].sort_values('{c}', ascending=False).id"

best:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "d = df.groupby('{k}').filter(lambda g: len(g) >= 2)\nd.loc[d.groupby('{k}').{c}.idxmax()].set_index('{k}').id"
  wrong_question:
    - "df.sort_values('{c}').groupby('{k}').id.last()"
    - "df.groupby('{k}').filter(lambda g: len(g) > 2).sort_values('{c}').groupby('{k}').id.last()"

pct:
  right:
    - "(df.{c} / df.{c}.sum() * 100).groupby(df.{k}).sum().round(1)"
  wrong:
    "Round to 1 decimal.":
      - "(df.groupby('{k}').{c}.sum() / df.{c}.sum() * 100).round(2).round(1)"
      - "df.groupby('{k}').{c}.sum() / df.{c}.sum() * 1000 // 1 / 10"

unit:
  right:
    - "np.interp(df.{c}, [df.{c}.min(), df.{c}.max()], [0, 1]).round(3)"
  wrong:
    "Keep the row order, and round to 3 decimals.":
      - "s = df.sort_values('id').{c}\n((s - s.min()) / (s.max() - s.min())).round(3)"
      - "s = df.{c}\n((s - s.min()) / (s.max() - s.min())).round(4).round(3)"

zs:
  right:
    - "import statistics as st\nx = df.{c}.tolist()\nm, s = st.mean(x), st.stdev(x)\n[round((v - m) / s, 2) for v in x]"
  wrong:
    "Use the sample standard deviation, keep the row order, and round to 2 decimals.":
      - "((df.{c} - df.{c}.mean()) / np.std(df.{c}.values)).round(2)"
      - "((df.{c} - round(df.{c}.mean(), 2)) / round(df.{c}.std(), 2)).round(2)"

mid:
  right:
    - "import statistics as st\na, _, b = st.quantiles(df.{c}.tolist(), method='inclusive')\n[i for i, x in zip(df.id, df.{c}) if a <= x <= b]"
  wrong:
    "Both ends count, and quartiles are interpolated linearly.":
      - "df.id[(df.{c} > df.{c}.quantile(.25)) & (df.{c} <= df.{c}.quantile(.75))]"
      - "x = sorted(df.{c})\ndf.id[df.{c}.between(x[len(x) // 4], x[3 * len(x) // 4])]"
      - "import statistics as st\na, _, b = st.quantiles(df.{c}.tolist())\ndf.id[df.{c}.between(a, b)]"

five:
  right:
    - "d = df.{c}.describe()\n{'min': d['min'], 'median': d['50%'], 'mean': round(d['mean'], 1), 'max': d['max']}"
  wrong:
    "Round to 1 decimal only the mean.":
      - "s = df.{c}\ndict(min=s.min(), median=round(s.median(), 2), mean=round(s.mean(), 1), max=s.max())"
      - "s = df.{c}\ndict(min=s.min(), median=s.median(), mean=round(s.mean(), 2), max=s.max())"
  wrong_question:
    - "s = df.{c}\ndict(min=s.min(), median=sorted(s)[len(s) // 2], mean=round(s.mean(), 1), max=s.max())"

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

beat:
  right:
    - "sorted(r.id for r in df.itertuples() if r.{c} > np.median(df.{c}[df.{k} == r.{k}]))"
  wrong:
    "Sort the ids ascending.":
      - "df[df.{c} > df.groupby('{k}').{c}.transform('median')].sort_values(['{k}', 'id']).id"
  wrong_question:
    - "sorted(df.id[df.{c} > df.groupby('{k}').{c}.transform('median').round()])"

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

jump:
  right:
    - "s = df.sort_values('id').{c}\nmax((s - s.shift()).max(), (s.shift() - s).max())"
  wrong:
    "Give it as a positive number, unrounded.":
      - "max(df.sort_values('id').{c}.diff().dropna(), key=abs)"
      - "round(df.sort_values('id').{c}.diff().abs().max(), 1)"
      - "abs(df.sort_values('id').{c}.diff().min())"
  wrong_question:
    - "s = df.sort_values('id').{c}\n(s - s.shift(fill_value=0)).abs().max()"

ends:
  promises:
    "No two rows have the same `{c}`.": "df.{c}.is_unique"
  right:
    - "x = [i for _, i in sorted(zip(df.{c}, df.id))]\nx[:2] + x[::-1][:2]"
  wrong_question:
    - "d = df.sort_values('{c}')\n[*d.id.head(2), *d.id.tail(2)]"
    - "[*df.id[df.{c}.isin(df.{c}.nsmallest(2))], *df.nlargest(2, '{c}').id]"
