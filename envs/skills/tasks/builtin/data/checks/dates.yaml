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

peak:
  right:
    - "import calendar\nn = np.bincount(df.{a}.dropna().dt.weekday)\n{calendar.day_name[i]: x for i, x in enumerate(n) if x == n.max()}"
  wrong:
    "Map the English name of the day, such as 'Monday', to its count.":
      - "s = df.{a}.dt.strftime('%a').value_counts()\ns[s == s.max()]"
      - "s = df.{a}.drop_duplicates().dt.day_name().value_counts()\ns[s == s.max()]"
    "Ignore missing dates.":
      - "s = df.{a}.dt.day_name().value_counts(dropna=False)\ns[s == s.max()]"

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

idle:
  right:
    - "g = df.dropna(subset='{a}').groupby('{k}').{a}\n{k: max(np.diff(sorted(x.toordinal() for x in s))) for k, s in g if len(s) > 1}"
  wrong:
    "Ignore missing dates, and leave out a `{k}` with fewer than two dates.":
      - "{k: s.sort_values().diff().dt.days.max() for k, s in df.groupby('{k}').{a} if len(s) > 1}"
      - "{k: s.sort_values().diff().dt.days.max() for k, s in df.groupby('{k}').{a} if s.count() > 2}"

read:
  odd_cells: ["14 May 2022", "2022-5-4", "04/05/22", "05/2022", "a/b/c", "n/a"]
  right:
    - "import re\nfrom collections import Counter\nCounter(x[6:] + '-' + x[3:5] for x in df.{a}.dropna() if re.fullmatch(r'\\d\\d/\\d\\d/\\d{4}', x))"
  wrong:
    "A date is 'DD/MM/YYYY'; ignore anything else, and missing values.":
      - "pd.to_datetime(df.{a}, format='mixed', dayfirst=True, errors='coerce').dt.to_period('M').value_counts()"
      - "s = df.{a}[df.{a}.str.contains('/')]\n(s.str[6:] + '-' + s.str[3:5]).value_counts()"
      - "pd.to_datetime(df.{a}, errors='coerce').dt.to_period('M').value_counts()"
    "Write months as 'YYYY-MM'.":
      - "pd.to_datetime(df.{a}, format='%d/%m/%Y', errors='coerce').dropna().map(lambda x: '%d-%d' % (x.year, x.month)).value_counts()"
