# Model-written checks of the patterns in ../patterns/strings.yaml. `Checks` in checks.py explains the keys.
tidy:
  odd_cells: [Alpha Two, " alpha two", "OLD BRAVO "]
  right:
    - "df.{k}.fillna('Unknown').str.replace(r'^ +| +$', '', regex=True).str.casefold().value_counts().reset_index()"
  wrong:
    "Count a missing value as 'unknown'.":
      - "df.{k}.str.strip().str.lower().fillna('Unknown').value_counts()"
      - "{**df.{k}.str.strip().str.lower().value_counts(), 'unknown': df.{k}.isna().sum()}"
  also_wrong:
    - "df.{k}.str.removeprefix(' ').str.removesuffix(' ').str.lower().fillna('unknown').value_counts()"
    - "df.{k}.str.strip().str.lower().value_counts(dropna=False)"
    - "df.{k}.str.replace(' ', '').str.lower().fillna('unknown').value_counts()"
    - "df.{k}.str.split().str[0].str.lower().fillna('unknown').value_counts()"

name:
  right:
    - "import string\nsorted(set(map(string.capwords, df.{p}.dropna())))"
  wrong:
    "Leave out missing values, and sort alphabetically.":
      - "sorted({' '.join(str(x).title().split()) for x in df.{p}})"
      - "df.{p}.dropna().sort_values().str.split().str.join(' ').str.title().unique()"
  also_wrong:
    - "sorted({x.strip().replace('  ', ' ').title() for x in df.{p}.dropna()})"
    - "sorted({' '.join(x.title().split()) for x in df.{p}.dropna()}, key=lambda x: x.split()[::-1])"
    - "sorted((' '.join(x.title().split()) for x in df.{p}.dropna().str.strip().str.lower().unique()))"
    - "sorted({' '.join(x.title().split()[:2]) for x in df.{p}.dropna()})"

init:
  right:
    - "df.{p}.str.replace(r'\\B\\w|\\s', '', regex=True).str.upper().fillna('?')"
  wrong:
    "Stray spaces don't count.":
      - "[(x[0] + x.split()[-1][0]).upper() if x == x else '?' for x in df.{p}]"
      - "[''.join(w[0] for w in x.strip().upper().split(' ')) for x in df.{p}.fillna('?')]"
    "A missing name gives '?'.":
      - "[''.join(w[0] for w in str(x).upper().split()) for x in df.{p}]"
    "Keep the row order.":
      - "[''.join(w[0] for w in x.upper().split()) for x in df.sort_values('id').{p}.fillna('?')]"
  also_wrong:
    - "w = df.{p}.str.upper().str.split()\n(w.str[0].str[0] + w.str[-1].str[0]).fillna('?')"
    - "[''.join((w[0] for w in x.upper().split()[:2])) for x in df.{p}.fillna('?')]"
    - "[x.split()[0][0].upper() + x.split()[1][0].upper() if x == x else '?' for x in df.{p}]"

cash:
  right:
    - "from decimal import Decimal\nsum(Decimal(x.translate(str.maketrans('(', '-', '$,)'))) for x in df.{c}.dropna())"
  wrong:
    "An amount in parentheses is negative.":
      - "pd.to_numeric(df.{c}.str.replace('[$,]', '', regex=True), errors='coerce').sum()"
    "Ignore missing values.":
      - "sum(float(str(x).replace('$', '').replace(',', '').replace('(', '-').replace(')', '')) for x in df.{c})"
    "Don't round.":
      - "round(df.{c}.str.replace('[$,)]', '', regex=True).str.replace('(', '-').astype(float).sum(), 1)"
  also_wrong:
    - "df.{c}.str.replace(',', '', n=1).str.replace('[$)]', '', regex=True).str.replace('(', '-').pipe(pd.to_numeric, errors='coerce').sum()"
    - "df.{c}.drop_duplicates().str.replace('[$,)]', '', regex=True).str.replace('(', '-').astype(float).sum()"
    - "abs(df.{c}.str.replace('[$,)]', '', regex=True).str.replace('(', '-').astype(float).sum())"
    - "round(df.{c}.str.replace('[$,)]', '', regex=True).str.replace('(', '-').astype(float).sum())"
    - "df.{c}.str.replace('[$,)]', '', regex=True).str.replace('(', '-').astype(float).astype('float32').sum()"

host:
  right:
    - "d = df.{p}.dropna().str.strip().str.lower().str.partition('@')\nd.groupby(2)[0].nunique().to_dict()"
  wrong:
    "Trim and lower-case the addresses first, and ignore missing ones.":
      - "df.{p}.drop_duplicates().str.strip().str.lower().str.split('@').str[1].value_counts()"
      - "df.{p}.str.rstrip().str.lower().drop_duplicates().str.split('@').str[1].value_counts()"
  also_wrong:
    - "s = df.{p}.dropna().str.strip().str.lower()\ns[~s.str.split('@').str[0].duplicated()].str.split('@').str[1].value_counts()"
    - "df.{p}.str.strip().str.lower().drop_duplicates().str.extract('(\\\\w+\\\\.\\\\w+)$')[0].value_counts()"
    - "df.{p}.str.strip().str.lower().drop_duplicates().str.split('@').str[1].value_counts().loc[lambda s: s > 1]"

valid:
  odd_cells: [
    A-1234, ABC-1234, AB1234, AB_1234, "AB 1234", AB--1234, A1-1234, AB-12C4, Ab-1234, aB-1234, AB-123, AB-12345,
    AZ-0099, ZA-9000, "A@-1234", "A[-1234", "-1234", AB-, " AB-1234", "AB-1234 ", AB-1234x,
  ]
  right:
    - "ok = lambda x: len(x) == 7 and all('A' <= y <= 'Z' for y in x[:2]) and x[2] == '-' and x[3:].isdigit()\n[i for i, x in zip(df.id, df.{c}.fillna('')) if not ok(x)]"
  wrong:
    "Nothing may come before or after, not even a space, and a missing value fails.":
      - "df.id[~df.{c}.str.contains(r'[A-Z]{2}-\\d{4}$')]"
      - "df.id[~df.{c}.str.strip().str.fullmatch(r'[A-Z]{2}-\\d{4}')]"
  also_wrong:
    - "df.id[~df.{c}.str.fullmatch(r'[A-Z]+-\\d{4}')]"
    - "df.id[~df.{c}.str.fullmatch(r'[A-Z]{2}.\\d{4}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z]{2}-\\\\d{4,}')]"
    - "df.id[~df.{c}.str.fullmatch('\\\\w{2}-\\\\d{4}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z]{2}-?\\\\d{4}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z]{2}-\\\\w{4}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z]{2}-[1-9]\\\\d{3}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z0-9]{2}-\\\\d{4}')]"
    - "df.id[~df.{c}.str.rstrip().str.fullmatch('[A-Z]{2}-\\\\d{4}')]"
    - "df.id[~df.{c}.str.lstrip().str.fullmatch('[A-Z]{2}-\\\\d{4}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z]{2,}-\\\\d{4}')]"
    - "df.id[~df.{c}.str.fullmatch('[A-Z]{1,2}-\\\\d{4}')]"

part:
  right:
    - "p = df.{c}.dropna().str.split('-', expand=True)\npd.to_numeric(p[1].str.strip()).groupby(p[0].str.strip().str.upper()).max().to_dict()"
  wrong:
    "Trim the codes and make them upper case first.":
      - "p = df.{c}.str.upper().str.extract(r'^([A-Z]+)-(\\d+)$').dropna()\np[1].astype(int).groupby(p[0]).max().to_dict()"
    "Compare as integers, and ignore missing codes.":
      - "s = df.{c}.dropna().str.strip().str.upper()\n{x[:2]: int(x[3:]) for x in sorted(s)}"
  also_wrong:
    - "s = df.{c}.dropna().str.strip().str.upper()\ns.str[3:7].astype(int).groupby(s.str[:2]).max()"
    - "s = df.{c}.dropna().str.strip().str.upper()\ns.str[-4:].astype(int).abs().groupby(s.str[:2]).max()"
    - "s = df.{c}.dropna().str.strip().str.upper()\ns.str[3:].astype(int).groupby(s.str[0]).transform('max').groupby(s.str[:2]).max()"
    - "p = df.{c}.str.upper().str.extract(r'([A-Z]+)-(\\d{4,})').dropna()\np[1].astype(int).groupby(p[0]).max()"

tags:
  odd_cells: ["nonalpha;bravo", "Alpha; nonbravo"]
  promises:
    "None is repeated within a row.": "all(len(x) == len(set(x)) for x in df.{c}.dropna().str.lower().str.findall('[a-z]+'))"
  right:
    - "df.{c}.str.lower().str.extractall('([a-z]+)')[0].value_counts().to_dict()"
  wrong:
    "Trim and lower-case the items.":
      - "df.{c}.str.strip().str.lower().str.split('; ?').explode().value_counts()"
      - "df.{c}.str.split(';').explode().str.strip().value_counts()"
    "Ignore missing lists.":
      - "df.{c}.fillna('').str.lower().str.split(';').explode().str.strip().value_counts()"
  also_wrong:
    - "df.{c}.str.lower().str.replace('; ', ';').str.strip().str.split(';').explode().value_counts()"
    - "df.{c}.str.lower().str.split(';').str[:3].explode().str.strip().value_counts()"
    - "s = df.{c}.dropna().str.lower()\n{t: s.str.contains(t).sum() for t in s.str.split(';').explode().str.strip()}"
