# Model-written checks of the patterns in ../patterns/dates.yaml. `Checks` in checks.py explains the keys.
wait:
  assumes: ["df.{b}.count() >= 3"]
  right:
    - "d = df[df.{b}.notna()]\nd.id.values[np.lexsort((d.id, (d.{a} - d.{b}).dt.total_seconds()))][:3]"
  wrong:
    "Of equal rows the smaller id comes first.":
      - "df.assign(x=df.{b} - df.{a}).sort_values(['x', 'id'], ascending=False).id.head(3)"
      - "df.assign(x=df.{b} - df.{a}).nlargest(3, 'x').sort_values(['x', 'id'], ascending=[False, True]).id"
    "Leave out rows with no `{b}`.":
      - "df.assign(x=df.{b} - df.{a}).dropna().sort_values(['x', 'id'], ascending=[False, True]).id.head(3)"
      - "df.assign(x=df.{b}.fillna(df.{a}) - df.{a}).sort_values(['x', 'id'], ascending=[False, True]).id.head(3)"
  also_wrong:
    - "d = df.dropna(subset='{b}')\nd.assign(x=(d.{b} - d.{a}).dt.days).sort_values(['x', '{a}'], ascending=[False, True]).id[:3]"
    - "d = df.set_index('id').sort_index()\n(d.{b} - d.{a}).dropna().drop_duplicates().nlargest(3).index"
    - "d = df.set_index('id').sort_index()\n(d.{b} - d.{a}).dropna().nlargest(3, keep='all').index"
    - "d = df.set_index('id').sort_index()\n(d.{b}.dt.dayofyear - d.{a}.dt.dayofyear).dropna().nlargest(3).index"
    - "d = df.set_index('id').sort_index()\n(d.{b}.fillna(d.{b}.max()) - d.{a}).nlargest(3).index"
    - "d = df.dropna(subset='{b}')\nd.assign(x=(d.{b} - d.{a}).dt.days.clip(upper=30)).sort_values(['x', 'id'], ascending=[False, True]).id[:3]"
    - "d = df[df.{b} > df.{a}]\nd.assign(x=d.{b} - d.{a}).sort_values(['x', 'id'], ascending=[False, True]).id[:3]"

days:
  right:
    - "df.assign(x=(df.{b} - df.{a}).dt.days).resample('MS', on='{a}').x.mean().dropna().round(1).to_period('M')"
  wrong:
    "Write months as 'YYYY-MM'.":
      - "m = df.{a}.map(lambda x: '%d-%d' % (x.year, x.month))\n(df.{b} - df.{a}).dt.days.groupby(m).mean().dropna().round(1)"
    "Leave out rows with no `{b}`.":
      - "(df.{b} - df.{a}).dt.days.groupby(df.{a}.dt.strftime('%Y-%m')).mean().round(1)"
    "Round to 1 decimal.":
      - "(df.{b} - df.{a}).groupby(df.{a}.dt.strftime('%Y-%m')).mean().dropna().dt.days"
  also_wrong:
    - "(df.{b} - df.{a}).dt.days.groupby(df.{a}.dt.to_period('M')).mean().fillna(0).round(1)"
    - "df.assign(x=(df.{b} - df.{a}).dt.days).resample('MS', on='{a}').x.mean().round(1).to_period('M')"
    - "d = df[df.{b} > df.{a}]\n(d.{b} - d.{a}).dt.days.groupby(d.{a}.dt.to_period('M')).mean().round(1)"
    - "(df.{b} - df.{a}).dt.days.groupby(df.{b}.dt.to_period('M')).mean().dropna().round(1)"
    - "np.floor((df.{b} - df.{a}).dt.days.groupby(df.{a}.dt.to_period('M')).mean().dropna() * 10) / 10"
    - "d = df.dropna(subset='{b}')\n(d.{b} - d.{a}).dt.days.groupby(d.{a}.dt.to_period('M')).mean().round(2).round(1)"
    - "d = df.dropna(subset='{b}')\ng = (d.{b} - d.{a}).dt.days.groupby(d.{a}.dt.month)\ndict(zip(d.{a}.groupby(d.{a}.dt.month).min().dt.strftime('%Y-%m'), g.mean().round(1)))"
    - "s = (df.{b} - df.{a}).dt.days.groupby(df.{a}.dt.to_period('M')).mean().round(1)\ns[s > 0]"

peak:
  right:
    - "import calendar\nn = np.bincount(df.{a}.dropna().dt.weekday)\n{calendar.day_name[i]: x for i, x in enumerate(n) if x == n.max()}"
  wrong:
    "Map the English name of the day, such as 'Monday', to its count.":
      - "s = df.{a}.dt.strftime('%a').value_counts()\ns[s == s.max()]"
      - "s = df.{a}.drop_duplicates().dt.day_name().value_counts()\ns[s == s.max()]"
    "Ignore missing dates.":
      - "s = df.{a}.dt.day_name().value_counts(dropna=False)\ns[s == s.max()]"
  also_wrong:
    - "s = df.{a}.dt.day_name().value_counts()\ns[s == s.max()][:2]"
    - "s = df.{a}.dt.day_name().value_counts()\ns[s >= s.max() - 1]"
    - "s = df.{a}[df.{a}.dt.weekday < 5].dt.day_name().value_counts()\ns[s == s.max()]"
    - "s = df.{a}.ffill().dt.day_name().value_counts()\ns[s == s.max()]"
    - "s = df.{a}.dt.day_name().fillna('Monday').value_counts()\ns[s == s.max()]"
    - "s = df.{a}.dt.day_name().value_counts()\ns[s == s.max()].drop('Sunday', errors='ignore')"
    - "s = df.{a}.dt.day_name().value_counts()\ns[s == s.max()].drop('Saturday', errors='ignore')"

late:
  right:
    - "d = df.sort_values('id').sort_values('{a}', ascending=False, kind='stable')\nd.id[(d.{a}.max() - d.{a}) / pd.Timedelta(weeks=1) <= {n}]"
  wrong:
    "Exactly {n} weeks counts.":
      - "df[df.{a} > df.{a}.max() - pd.Timedelta(weeks={n})].sort_values(['{a}', 'id'], ascending=[False, True]).id"
      - "df[(df.{a}.max() - df.{a}).dt.days // 7 <= {n}].sort_values(['{a}', 'id'], ascending=[False, True]).id"
    "On one date the smaller id comes first.":
      - "df[df.{a} >= df.{a}.max() - pd.Timedelta(weeks={n})].sort_values(['{a}', 'id'], ascending=False).id"
    "Ignore missing dates.":
      - "df[~(df.{a} < df.{a}.max() - pd.Timedelta(weeks={n}))].sort_values(['{a}', 'id'], ascending=[False, True]).id"
  also_wrong:
    - "d = (df.{a}.max() - df.{a}).dt.days\ndf.assign(d=d)[d <= 7 * {n} + 1].sort_values(['d', 'id']).id"
    - "d = (df.{a}.max() - df.{a}).dt.days.fillna(0)\ndf.assign(d=d)[d <= 7 * {n}].sort_values(['d', 'id']).id"
    - "d = (df.{a}.max() - df.{a}).dt.days\ndf.assign(d=d)[(d / 7).round() <= {n}].sort_values(['d', 'id']).id"
    - "d = df.{a}.max().to_period('W').ordinal - df.{a}.dropna().map(lambda x: x.to_period('W').ordinal)\ndf.loc[d.index[d <= {n}]].sort_values(['{a}', 'id'], ascending=[False, True]).id"
    - "d = df.assign(z=df.{a}.dt.dayofyear)[(df.{a}.max() - df.{a}).dt.days <= 7 * {n}]\nd.sort_values(['z', 'id'], ascending=[False, True]).id"

idle:
  right:
    - "g = df.dropna(subset='{a}').groupby('{k}').{a}\n{k: max(np.diff(sorted(x.toordinal() for x in s))) for k, s in g if len(s) > 1}"
  wrong:
    "Ignore missing dates, and leave out a `{k}` with fewer than two dates.":
      - "{k: s.sort_values().diff().dt.days.max() for k, s in df.groupby('{k}').{a} if len(s) > 1}"
      - "{k: s.sort_values().diff().dt.days.max() for k, s in df.groupby('{k}').{a} if s.count() > 2}"
  also_wrong:
    - "s = df.sort_values('{a}').groupby('{k}').{a}.diff().dt.days.groupby(df.{k}).max()\ns[s > 0]"
    - "df.sort_values('{a}').groupby('{k}').{a}.diff().dt.days.groupby(df.{k}).max().fillna(0)"
    - "d = df.drop_duplicates(['{k}', '{a}'])\nd.sort_values('{a}').groupby('{k}').{a}.diff().dt.days.groupby(d.{k}).max().dropna()"
    - "df.sort_values('{a}').groupby('{k}').{a}.diff().dt.days.groupby(df.{k}).max().dropna().loc[lambda s: s < 100]"
    - "df.assign(z=df.{a}.dt.dayofyear).sort_values('z').groupby('{k}').z.diff().groupby(df.{k}).max().dropna()"

read:
  odd_cells: ["14 May 2022", "2022-5-4", "04/05/22", "05/2022", "a/b/c", "n/a", "2022-05-14", "14-05-2022", "114/05/20221"]
  right:
    - "import re\nfrom collections import Counter\nCounter(x[6:] + '-' + x[3:5] for x in df.{a}.dropna() if re.fullmatch(r'\\d\\d/\\d\\d/\\d{4}', x))"
  wrong:
    "A date is 'DD/MM/YYYY'; ignore anything else, and missing values.":
      - "pd.to_datetime(df.{a}, format='mixed', dayfirst=True, errors='coerce').dt.to_period('M').value_counts()"
      - "s = df.{a}[df.{a}.str.contains('/')]\n(s.str[6:] + '-' + s.str[3:5]).value_counts()"
      - "pd.to_datetime(df.{a}, errors='coerce').dt.to_period('M').value_counts()"
    "Write months as 'YYYY-MM'.":
      - "pd.to_datetime(df.{a}, format='%d/%m/%Y', errors='coerce').dropna().map(lambda x: '%d-%d' % (x.year, x.month)).value_counts()"
  also_wrong:
    - "pd.to_datetime(df.{a}, dayfirst=True, errors='coerce').dt.to_period('M').value_counts()"
    - "s = pd.to_datetime(df.{a}, format='%d/%m/%Y', errors='coerce').dropna()\npd.Series(1, index=s).resample('MS').sum().to_period('M')"
    - "pd.to_datetime(df.{a}.drop_duplicates(), format='%d/%m/%Y', errors='coerce').dt.to_period('M').value_counts()"
    - "s = df.{a}[df.{a}.str.match('\\\\d\\\\d/\\\\d\\\\d/\\\\d\\\\d')]\n(s.str[6:] + '-' + s.str[3:5]).value_counts()"
    - "s = df.{a}[df.{a}.str.match('\\\\d')]\n(s.str[6:] + '-' + s.str[3:5]).value_counts()"
    - "s = df.{a}[df.{a}.str.len() == 10]\n(s.str[6:] + '-' + s.str[3:5]).value_counts()"
    - "p = df.{a}.str.extract(r'^\\d\\d.(\\d\\d).(\\d{4})$').dropna()\n(p[1] + '-' + p[0]).value_counts()"
    - "p = df.{a}.str.extract(r'\\d\\d/(\\d\\d)/(\\d{4})').dropna()\n(p[1] + '-' + p[0]).value_counts()"
    - "a, b = (pd.to_datetime(df.{a}, format=f, errors='coerce') for f in ('%d/%m/%Y', '%Y-%m-%d'))\na.fillna(b).dt.to_period('M').value_counts()"
