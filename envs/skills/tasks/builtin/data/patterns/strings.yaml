# Text as people type it.
tidy:
  level: hard
  params: {k: category dirty gaps}
  wordings:
    - "Count the rows for each `{k}`, after trimming spaces and lower-casing it."
    - "`{k}` was typed carelessly. Strip it, make it lower case, and count each value."
    - "How often does each `{k}` occur, once case and surrounding spaces are ignored? Use lower-case keys."
  conventions: "Count a missing value as 'unknown'."
  form: mapping
  template: "df.{k}.str.strip().str.lower().fillna('unknown').value_counts()"
  also_right:
    - "from collections import Counter\nCounter(x.strip().lower() if isinstance(x, str) else 'unknown' for x in df['{k}'])"
    - "df.groupby(df['{k}'].fillna('unknown').map(lambda x: x.lower().strip())).size().to_dict()"
  near_misses:
    spaces: "df.{k}.str.lower().fillna('unknown').value_counts()"
    missing: "df.{k}.str.strip().str.lower().value_counts()"

name:
  level: hard
  params: {p: person dirty gaps}
  wordings:
    - "Normalise `{p}`: trim it, collapse runs of spaces to one, and use title case. List the distinct results."
    - "Which different people are in `{p}`? Give each in title case, with single spaces and none at the ends."
    - "Clean the names in `{p}` (title case, one space between words, no outer spaces) and drop repeats."
  conventions: "Leave out missing values, and sort alphabetically."
  form: list
  template: "sorted({' '.join(x.title().split()) for x in df.{p}.dropna()})"
  also_right:
    - "df['{p}'].dropna().str.strip().str.replace(r'\\s+', ' ', regex=True).str.title().drop_duplicates().sort_values()"
    - "np.unique(df['{p}'].dropna().str.split().str.join(' ').str.title().tolist())"
  near_misses:
    inner_spaces: "sorted({x.title().strip() for x in df.{p}.dropna()})"
    repeats: "sorted(' '.join(x.title().split()) for x in df.{p}.dropna())"
    order: "df.{p}.dropna().str.split().str.join(' ').str.title().unique()"

init:
  level: hard
  held_out: true
  params: {p: person dirty gaps}
  wordings:
    - "Give the initials of each `{p}`, in capitals with nothing between them."
    - "Shorten every `{p}` to the upper-case first letters of its words, such as 'AB'."
    - "Turn `{p}` into initials: the first letter of each word, upper case, joined."
  conventions: "Stray spaces don't count. A missing name gives '?'. Keep the row order."
  form: list
  template: "[''.join(w[0] for w in x.upper().split()) for x in df.{p}.fillna('?')]"
  also_right:
    - "df['{p}'].str.findall(r'\\b\\w').str.join('').str.upper().fillna('?')"
    - "df['{p}'].map(lambda x: '?' if pd.isna(x) else ''.join(word[:1] for word in x.split(' ')).upper()).values"
  near_misses:
    case: "[''.join(w[0] for w in x.split()) for x in df.{p}.fillna('?')]"
    missing: "[''.join(w[0] for w in x.upper().split()) for x in df.{p}.dropna()]"

cash:
  level: hard
  params: {c: money gaps}
  wordings:
    - "`{c}` holds sums of money as text. What is their total?"
    - "Parse the dollar amounts in `{c}` and add them up."
    - "Convert `{c}` from text such as '$1,250.50' to numbers, and give the sum."
  conventions: "An amount in parentheses is negative. Ignore missing values. Don't round."
  form: value
  template: "df.{c}.str.replace('[$,)]','',regex=True).str.replace('(','-').astype(float).sum()"
  also_right:
    - "sum(float(x.strip('($)').replace(',',''))*(1-2*('(' in x)) for x in df.{c}.dropna())"
    - "s = df['{c}'].dropna()\n(pd.to_numeric(s.str.replace(r'[^\\d.]', '', regex=True)) * np.where(s.str.startswith('('), -1, 1)).sum()"
  near_misses:
    sign: "df.{c}.str.replace('[$,()]','',regex=True).astype(float).sum()"
    thousands: "pd.to_numeric(df.{c}.str.replace('[$)]','',regex=True).str.replace('(','-'),errors='coerce').sum()"

host:
  level: hard
  params: {p: email dirty gaps}
  wordings:
    - "Count the distinct addresses in `{p}` for each domain (the part after '@')."
    - "How many different e-mail addresses does each domain in `{p}` have?"
    - "Group the unique addresses of `{p}` by what follows the '@', and count them."
  conventions: "Trim and lower-case the addresses first, and ignore missing ones."
  form: mapping
  template: "df.{p}.str.strip().str.lower().drop_duplicates().str.split('@').str[1].value_counts()"
  also_right:
    - "s = df['{p}'].dropna().str.lower().str.strip()\ns.groupby(s.str.extract('@(.*)', expand=False)).nunique()"
    - "pd.Series([x.split('@')[1] for x in {y.strip().lower() for y in df.{p}.dropna()}]).value_counts()"
  near_misses:
    repeats: "df.{p}.str.strip().str.lower().str.split('@').str[1].value_counts()"
    case: "df.{p}.str.strip().drop_duplicates().str.split('@').str[1].value_counts()"

valid:
  level: hard
  params: {c: code dirty gaps}
  wordings:
    - "A valid `{c}` is two capital letters, a hyphen and exactly four digits. Give the ids of the rows that fail."
    - "Which rows have a `{c}` that is not of the form 'AB-1234' (two capitals, hyphen, four digits)? Give the ids."
    - "Check `{c}` against the format of two upper-case letters, '-', four digits, and take `id` where it differs."
  conventions: "Nothing may come before or after, not even a space, and a missing value fails."
  form: set
  template: "df.id[~df.{c}.str.fullmatch(r'[A-Z]{2}-\\d{4}')]"
  also_right:
    - "import re\n[i for i, x in zip(df['id'], df['{c}']) if not re.fullmatch('[A-Z][A-Z]-[0-9]{4}', str(x))]"
    - "set(df['id']) - set(df[df['{c}'].str.contains(r'^[A-Z]{2}-\\d{4}$', na=False)]['id'])"
  near_misses:
    prefix_only: "df.id[~df.{c}.str.match(r'[A-Z]{2}-\\d{4}')]"
    missing: "df.id[~df.{c}.str.fullmatch(r'[A-Z]{2}-\\d{4}',na=True)]"
    case: "df.id[~df.{c}.str.fullmatch(r'[A-Z]{2}-\\d{4}',case=False)]"

part:
  level: hard
  params: {c: code dirty gaps}
  wordings:
    - "For each two-letter prefix in `{c}`, give the highest number that follows its hyphen."
    - "`{c}` is letters, a hyphen and a number. What is the largest number for each group of letters?"
    - "Split `{c}` at the hyphen, and take the maximum of the numeric part by prefix."
  conventions: "Trim the codes and make them upper case first. Compare as integers, and ignore missing codes."
  form: mapping
  template: "s=df.{c}.dropna().str.strip().str.upper();s.str[3:].astype(int).groupby(s.str[:2]).max()"
  also_right:
    - "p = df['{c}'].str.upper().str.extract(r'([A-Z]+)-(\\d+)').dropna()\np[1].astype(int).groupby(p[0]).max().to_dict()"
    - "dict(sorted((x.strip()[:2].upper(), int(x.split('-')[1])) for x in df['{c}'].dropna()))"
  near_misses:
    case: "s=df.{c}.dropna().str.strip();s.str[3:].astype(int).groupby(s.str[:2]).max()"
    as_text: "s=df.{c}.dropna().str.strip().str.upper();s.str[3:].groupby(s.str[:2]).max().astype(int)"

tags:
  level: hard
  params: {c: tags dirty gaps}
  wordings:
    - "`{c}` holds items separated by ';'. Count how many rows have each item."
    - "Split `{c}` at semicolons. In how many rows does each entry appear?"
    - "Give the number of rows for every item of the ';'-separated lists in `{c}`."
  conventions: "Trim and lower-case the items. None is repeated within a row. Ignore missing lists."
  form: mapping
  template: "df.{c}.str.lower().str.split(';').explode().str.strip().value_counts()"
  also_right:
    - "df['{c}'].str.lower().str.replace(' ', '').str.get_dummies(';').sum()"
    - "from collections import Counter\nCounter(t.strip().lower() for x in df['{c}'].dropna() for t in x.split(';'))"
  near_misses:
    spaces: "df.{c}.str.lower().str.split(';').explode().value_counts()"
    first_only: "df.{c}.str.lower().str.split(';').str[0].str.strip().value_counts()"
