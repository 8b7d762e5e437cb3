# Dates and the time between them.
wait:
  level: hard
  params: {a: date, b: later_date gaps}
  wordings:
    - "Give the ids of the three rows with the most days from `{a}` to `{b}`, longest first."
    - "Which three rows took longest between `{a}` and `{b}`? List the ids from the slowest."
    - "Sort by `{b}` minus `{a}`, descending, and take the first three ids."
  conventions: "Of equal rows the smaller id comes first. Leave out rows with no `{b}`."
  form: list
  template: "d=df.set_index('id').sort_index();(d.{b}-d.{a}).dropna().nlargest(3).index"
  also_right:
    - "df.index=df.id;(df.{b}-df.{a}).sort_index().nlargest(3).index"
    - "df.assign(n=(df['{b}'] - df['{a}']).dt.days).dropna(subset='n').sort_values(['n', 'id'], ascending=[False, True])['id'][:3]"
    - "[i for _, i in sorted((x - y, i) for x, y, i in zip(df['{a}'], df['{b}'], df['id']) if pd.notna(y))][:3]"
  near_misses:
    ties: "d=df.set_index('id');(d.{b}-d.{a}).nlargest(3).index"
    order: "d=df.set_index('id').sort_index();(d.{b}-d.{a}).nsmallest(3).index"

days:
  level: hard
  params: {a: date, b: later_date gaps}
  wordings:
    - "Give the mean number of days from `{a}` to `{b}` for each month of `{a}`."
    - "By month of `{a}`, how many days pass on average until `{b}`?"
    - "Average the days between `{a}` and `{b}`, grouped by the month in which `{a}` falls."
  conventions: "Write months as 'YYYY-MM'. Leave out rows with no `{b}`. Round to 1 decimal."
  form: mapping
  template: "(df.{b}-df.{a}).dt.days.groupby(df.{a}.dt.to_period('M')).mean().dropna().round(1)"
  also_right:
    - "d = df.dropna(subset='{b}')\n((d['{b}'] - d['{a}']) / pd.Timedelta(days=1)).groupby(d['{a}'].dt.strftime('%Y-%m')).mean().round(1)"
    - "{m: round((g['{b}'] - g['{a}']).dt.days.mean(), 1) for m, g in df[df['{b}'].notna()].groupby(df['{a}'].astype(str).str[:7])}"
  near_misses:
    missing: "(df.{b}-df.{a}).dt.days.fillna(0).groupby(df.{a}.dt.to_period('M')).mean().round(1)"
    off_by_one: "((df.{b}-df.{a}).dt.days+1).groupby(df.{a}.dt.to_period('M')).mean().dropna().round(1)"

peak:
  level: hard
  params: {a: date gaps}
  wordings:
    - "On which days of the week does `{a}` fall most often? Give every day that shares the highest count."
    - "Find the busiest weekday by `{a}`, or all of them if several tie, with its number of rows."
    - "Count the rows by the weekday of `{a}`, and keep the days at the maximum."
  conventions: "Map the English name of the day, such as 'Monday', to its count. Ignore missing dates."
  form: mapping
  template: "s=df.{a}.dt.day_name().value_counts();s[s==s.max()]"
  also_right:
    - "df['{a}'].dropna().dt.strftime('%A').value_counts().nlargest(1, keep='all').to_dict()"
    - "names = df['{a}'].dt.day_name()\n{day: (names == day).sum() for day in names.mode()}"
  near_misses:
    ties: "df.{a}.dt.day_name().value_counts()[:1]"
    rarest: "s=df.{a}.dt.day_name().value_counts();s[s==s.min()]"

late:
  level: hard
  params: {a: date ties gaps, n: 2..5}
  wordings:
    - "Give the ids of the rows whose `{a}` is at most {n} weeks before the latest `{a}`, newest first."
    - "Which rows fall within {n} weeks of the most recent `{a}`? List their ids from the newest."
    - "Keep the rows from {n} weeks before the last `{a}` onwards, sort by `{a}` descending, and take `id`."
  conventions: "Exactly {n} weeks counts. On one date the smaller id comes first. Ignore missing dates."
  form: list
  template: "d=(df.{a}.max()-df.{a}).dt.days;df.assign(d=d)[d<=7*{n}].sort_values(['d','id']).id"
  also_right:
    - "df[df['{a}'] >= df['{a}'].max() - pd.Timedelta(weeks={n})].sort_values(['{a}', 'id'], ascending=[False, True])['id'].tolist()"
    - "[i for d, i in sorted(((df['{a}'].max() - x).days, i) for x, i in zip(df['{a}'], df['id']) if pd.notna(x)) if d <= 7 * {n}]"
  near_misses:
    boundary: "d=(df.{a}.max()-df.{a}).dt.days;df.assign(d=d)[d<7*{n}].sort_values(['d','id']).id"
    ties: "d=(df.{a}.max()-df.{a}).dt.days;df.assign(d=d)[d<=7*{n}].sort_values('d',kind='stable').id"

idle:
  level: hard
  held_out: true
  params: {a: date gaps, k: category}
  wordings:
    - "For each `{k}`, what is the longest gap in days between one `{a}` and the next?"
    - "Within every `{k}`, put `{a}` in order and give the most days between neighbours."
    - "How many days did each `{k}` go at most without a new `{a}`?"
  conventions: "Ignore missing dates, and leave out a `{k}` with fewer than two dates."
  form: mapping
  template: "df.sort_values('{a}').groupby('{k}').{a}.diff().dt.days.groupby(df.{k}).max().dropna()"
  also_right:
    - "{key: s.sort_values().diff().max().days for key, s in df.groupby('{k}')['{a}'] if s.count() > 1}"
    - "d = df.dropna(subset='{a}').sort_values(['{k}', '{a}'])\nd['n'] = (d.groupby('{k}')['{a}'].shift(-1) - d['{a}']).dt.days\nd.dropna(subset='n').groupby('{k}')['n'].max()"
  near_misses:
    single_date: "df.sort_values('{a}').groupby('{k}').{a}.diff().dt.days.groupby(df.{k}).max()"
    order: "df.groupby('{k}').{a}.diff().dt.days.groupby(df.{k}).max().dropna()"
    ungrouped: "df.sort_values('{a}').{a}.diff().dt.days.groupby(df.{k}).max().dropna()"

read:
  level: hard
  params: {a: date_text gaps}
  wordings:
    - "`{a}` holds dates as text. Count the rows in each month."
    - "Parse `{a}`, and give the number of rows by month."
    - "How many rows have their `{a}` in each month? The column is text."
  conventions: "A date is 'DD/MM/YYYY'; ignore anything else, and missing values. Write months as 'YYYY-MM'."
  form: mapping
  template: "pd.to_datetime(df.{a},format='%d/%m/%Y',errors='coerce').dt.to_period('M').value_counts()"
  sized_by: "s=df.{a}[df.{a}.str.len()==10];(s.str[6:]+'-'+s.str[3:5]).value_counts()"
  also_right:
    - "s=df.{a}[df.{a}.str.fullmatch(r'\\d\\d/\\d\\d/\\d{4}')];(s.str[6:]+'-'+s.str[3:5]).value_counts()"
    - "p = df['{a}'].str.extract(r'^\\d\\d/(\\d\\d)/(\\d{4})$').dropna()\np.groupby(p[1] + '-' + p[0]).size().to_dict()"
  near_misses:
    month_first: "pd.to_datetime(df.{a},format='%m/%d/%Y',errors='coerce').dt.to_period('M').value_counts()"
    missing: "pd.to_datetime(df.{a},format='%d/%m/%Y',errors='coerce').dt.to_period('M').value_counts(dropna=False)"
