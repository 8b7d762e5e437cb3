# Model-written skills for the patterns of `skills`, written to be read: a step a line, with full names and
# keywords. Their parameters are the patterns' own, under the names that `skills_style.py` gives them.
beat: |
  # Compare each row with the median of its own group.
  group_median = df.groupby('{group}')['{column}'].transform('median')
  above_median = df[df['{column}'] > group_median]
  sorted(above_median['id'])
best: |
  group_size = df.groupby('{group}')['id'].transform('size')
  candidates = df[group_size >= 2].set_index('id')
  candidates.groupby('{group}')['{column}'].idxmax().to_dict()
bins: |
  measured = df['{column}']
  conditions = [measured.isna(), measured < {threshold}, measured < {threshold} + 3]
  np.select(conditions, ['none', 'low', 'mid'], default='high').tolist()
boss: |
  value_by_id = df.set_index('id')['{column}']
  parent_value = df['{parent}'].map(value_by_id)
  sorted(df.loc[df['{column}'] > parent_value, 'id'])
cap: |
  known_values = df['{column}'].dropna()
  lowest, highest = known_values.quantile([0.1, 0.9])
  round(known_values.clip(lower=lowest, upper=highest).mean(), 2)
carry: |
  in_id_order = df.sort_values('id')['{column}']
  # Carry a value over one gap at most.
  in_id_order.ffill(limit=1).fillna(0).tolist()
cash: |
  amount_texts = df['{column}'].dropna()
  amounts = amount_texts.str.replace(r'[$,()]', '', regex=True).astype(float)
  is_negative = amount_texts.str.startswith('(')
  amounts.mask(is_negative, -amounts).sum()
days: |
  finished = df.dropna(subset='{end_date}')
  days_taken = (finished['{end_date}'] - finished['{date}']).dt.days
  start_month = finished['{date}'].dt.strftime('%Y-%m')
  days_taken.groupby(start_month).mean().round(1).to_dict()
dups: |
  known = df.dropna(subset='{column}').sort_values('id')
  known['clean_key'] = known['{group}'].str.strip().str.lower()
  known.loc[known.duplicated(['clean_key', '{column}']), 'id'].tolist()
ends: |
  lowest_two = df.nsmallest(2, '{column}')['id'].tolist()
  highest_two = df.nlargest(2, '{column}')['id'].tolist()
  lowest_two + highest_two
fill: |
  group_median = df.groupby('{group}')['{column}'].transform('median')
  # A group with no values has no median.
  df['{column}'].fillna(group_median).fillna(0).tolist()
five: |
  summary = df['{column}'].agg(['min', 'median', 'mean', 'max']).to_dict()
  summary['mean'] = round(summary['mean'], 1)
  summary
freq: |
  row_counts = df['{group}'].fillna('Unknown').value_counts()
  sorted(row_counts.index, key=lambda label: (-row_counts[label], label))
grid: |
  column_labels = df['{other_group}'].fillna('Unknown')
  row_shares = pd.crosstab(df['{group}'], column_labels, normalize='index')
  (row_shares * 100).round(1)
grow: |
  monthly_totals = df.resample('MS', on='{date}')['{column}'].sum()
  monthly_totals.index = monthly_totals.index.strftime('%Y-%m')
  monthly_totals.diff().iloc[1:].to_dict()
high: |
  in_id_order = df.dropna(subset='{column}').sort_values('id')
  earlier_record = in_id_order['{column}'].cummax().shift(fill_value=-np.inf)
  in_id_order.loc[in_id_order['{column}'] > earlier_record, 'id'].tolist()
hist: |
  lower_edges = df['{column}'].dropna() // {count} * {count}
  bin_sizes = lower_edges.value_counts().sort_index()
  bin_sizes.nlargest(3).index.tolist()
holes: |
  group_labels = df['{group}'].fillna('Unknown')
  missing_share = df['{column}'].isna().groupby(group_labels).mean()
  (missing_share * 100).round(1).to_dict()
host: |
  addresses = df['{person}'].dropna().str.strip().str.lower().drop_duplicates()
  domains = addresses.str.split('@').str[1]
  domains.value_counts().to_dict()
idle: |
  in_date_order = df.dropna(subset='{date}').sort_values('{date}')
  in_date_order['days_since_last'] = in_date_order.groupby('{group}')['{date}'].diff().dt.days
  in_date_order.groupby('{group}')['days_since_last'].max().dropna().to_dict()
init: |
  def to_initials(full_name):
      """Join the first letters of the words."""
      return ''.join(word[0] for word in full_name.split()).upper()

  df['{person}'].fillna('?').map(to_initials).tolist()
jump: |
  in_id_order = df.sort_values('id')['{column}']
  step_sizes = in_id_order.diff().abs()
  step_sizes.max()
kids: |
  children_total = df.groupby('{parent}')['{column}'].sum()
  from_children = df['id'].map(children_total).fillna(0)
  (df['{column}'].fillna(0) + from_children).tolist()
last: |
  df['clean_name'] = df['{person}'].str.lower().str.replace(' ', '')
  oldest_first = df.sort_values(['{date}', 'id'])
  oldest_first.drop_duplicates('clean_name', keep='last')['id'].tolist()
late: |
  cutoff_date = df['{date}'].max() - pd.Timedelta(weeks={count})
  recent_rows = df[df['{date}'] >= cutoff_date]
  recent_rows.sort_values(['{date}', 'id'], ascending=[False, True])['id'].tolist()
lift: |
  mean_with = df.loc[df['{flag}'], '{column}'].mean()
  mean_without = df.loc[~df['{flag}'], '{column}'].mean()
  round((mean_with / mean_without - 1) * 100, 1)
long: |
  long_form = df.melt(id_vars='id', value_vars=['{column}', '{second_column}'], var_name='field')
  long_form.dropna(subset='value').sort_values(['id', 'field'])
mid: |
  first_quartile, third_quartile = df['{column}'].quantile([0.25, 0.75])
  is_inside = df['{column}'].between(first_quartile, third_quartile)
  df.loc[is_inside, 'id'].tolist()
mode: |
  known_rows = df.dropna(subset='{other_group}')
  # Of several modes, take the last in the alphabet.
  known_rows.groupby('{group}')['{other_group}'].agg(lambda labels: labels.mode().max()).to_dict()
most: |
  largest_first = df.sort_values('{column}', ascending=False)
  total_before = largest_first['{column}'].cumsum().shift(fill_value=0)
  largest_first.loc[total_before < df['{column}'].sum() / 2, 'id'].tolist()
name: |
  full_names = df['{person}'].dropna()
  clean_names = full_names.str.split().str.join(' ').str.title()
  sorted(clean_names.unique())
near: |
  known_rows = df.dropna(subset='{column}')
  known_rows['distance'] = (known_rows['{column}'] - {threshold}).abs()
  known_rows.sort_values(['distance', 'id'])['id'].head(4).tolist()
next: |
  group_maximum = df.groupby('{group}')['{column}'].transform('max')
  below_maximum = df[df['{column}'] < group_maximum]
  below_maximum.groupby('{group}')['{column}'].max().to_dict()
over: |
  above_mean = df[df['{column}'] > df['{column}'].mean()]
  above_mean.sort_values('{column}', ascending=False)['id'].tolist()
pair: |
  pairs = df.merge(df, on='{group}')
  days_apart = (pairs['{date}_x'] - pairs['{date}_y']).abs().dt.days
  is_close = (pairs['id_x'] < pairs['id_y']) & (days_apart <= 3)
  pairs.loc[is_close, ['id_x', 'id_y']].values.tolist()
part: |
  clean_codes = df['{column}'].dropna().str.strip().str.upper()
  code_parts = clean_codes.str.split('-', expand=True)
  code_parts[1].astype(int).groupby(code_parts[0]).max().to_dict()
pass: |
  measured = df['{column}']
  {
      'below': (measured < {threshold}).sum(),
      'reached': (measured >= {threshold}).sum(),
      'missing': measured.isna().sum(),
  }
pct: |
  group_totals = df.groupby('{group}')['{column}'].sum()
  percentages = group_totals / group_totals.sum() * 100
  percentages.round(1).to_dict()
peak: |
  rows_per_weekday = df['{date}'].dt.day_name().value_counts()
  rows_per_weekday[rows_per_weekday == rows_per_weekday.max()].to_dict()
rank: |
  dense_ranks = df.groupby('{group}')['{column}'].rank(method='dense', ascending=False)
  dense_ranks.fillna(0).astype(int).tolist()
read: |
  parsed_dates = pd.to_datetime(df['{date}'], format='%d/%m/%Y', errors='coerce')
  parsed_dates.dropna().dt.strftime('%Y-%m').value_counts().to_dict()
roll: |
  in_id_order = df.sort_values('id')['{column}']
  in_id_order.rolling(window={count}, min_periods=1).mean().fillna(0).tolist()
run: |
  in_id_order = df.sort_values('id').fillna({'{column}': 0})
  running_totals = in_id_order.groupby('{group}')['{column}'].cumsum()
  running_totals.sort_index().tolist()
streak: |
  is_reached = df.sort_values('id')['{column}'] >= {threshold}
  # Each miss starts a new run.
  run_number = (~is_reached).cumsum()
  is_reached[is_reached].groupby(run_number).size().tolist()
tags: |
  all_items = df['{column}'].dropna().str.split(';').explode()
  all_items.str.strip().str.lower().value_counts().to_dict()
tidy: |
  clean_labels = df['{group}'].str.strip().str.lower().fillna('unknown')
  clean_labels.value_counts().to_dict()
tied: |
  group_maximum = df.groupby('{group}')['{column}'].transform('max')
  sorted(df.loc[df['{column}'] == group_maximum, 'id'])
top: |
  known_rows = df.dropna(subset='{column}')
  ranked_rows = known_rows.sort_values(['{column}', 'id'], ascending=[False, True])
  ranked_rows['id'].head({count}).tolist()
unit: |
  measured = df['{column}']
  scaled = (measured - measured.min()) / (measured.max() - measured.min())
  scaled.round(3).tolist()
valid: |
  is_valid = df['{column}'].str.fullmatch(r'[A-Z]{2}-\d{4}', na=False)
  df.loc[~is_valid, 'id'].tolist()
wait: |
  df['time_taken'] = df['{end_date}'] - df['{date}']
  finished = df.dropna(subset='time_taken')
  finished.sort_values(['time_taken', 'id'], ascending=[False, True])['id'].head(3).tolist()
wide: |
  months = df['{date}'].dt.strftime('%Y-%m')
  monthly_counts = pd.crosstab(df['{group}'], months)
  monthly_counts.cumsum(axis=1)
zs: |
  measured = df['{column}']
  z_scores = (measured - measured.mean()) / measured.std()
  z_scores.round(2).tolist()
