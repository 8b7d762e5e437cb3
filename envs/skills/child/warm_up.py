"""Common pandas calls that warm the process up before it is forked. None of them answers a question."""

from truegym.envs.skills.child.frames import Column

TABLE = (
    Column("i", "int", [3, 1, 2, 4]),
    Column("x", "float", [1.5, None, 2.5, 1.5]),
    Column("b", "bool", [True, False, True, True]),
    Column("s", "text", ["a b", " C", None, "a b"]),
    Column("t", "date", ["2020-01-05", None, "2020-02-01", "2020-01-07"]),
)

EXERCISES = (
    "import collections, datetime, functools, itertools, math, operator, re, statistics, string\n0",
    "df",
    "df.nope",
    "str(df), df.to_dict('records'), df.describe(), df.values, list(df.itertuples())",
    "df[(df.x > 1) & df.b].i, df.loc[~df.b, 's'], df.iloc[[0]], df.query('i > 1'), df.assign(y=df.x * 2)",
    "df.sort_values(['s', 'i']), df.sort_values('x').sort_index(), df.nlargest(2, 'x'), df.x.nsmallest(2)",
    "df.dropna(subset='x'), df.x.fillna(0), df.s.fillna(''), df.x.ffill(), df.drop_duplicates('s')",
    "df.x.agg(['sum', 'mean', 'std', 'median']).round(), df.x.quantile([0.5]), df.x.clip(0, 1).abs()",
    "df.s.value_counts(), df.s.mode(), df.s.unique(), df.i.map(df.x), df.i.between(1, 2), df.i.isin([1])",
    "g = df.groupby('s').x\ng.sum(), g.mean(), g.size(), g.idxmax(), g.rank(), g.transform('max')",
    "df.groupby(['s', 'b']).i.last().unstack(), df.set_index('i').x.diff().reset_index(), df.x.cummax()",
    "df.s.str.strip().str.lower().str.split().explode(), df.s.str.replace('a+', '', regex=True).str[:1]",
    "df.s.str.extract('(a)'), df.s.str.fullmatch('a'), df.s.str.contains('a'), df.i.astype(str)",
    "(df.t - df.t.min()).dt.days, df.t.dt.to_period('M'), df.t.dt.strftime('%Y'), df.t.dt.day_name()",
    "pd.to_datetime(df.s, format='%Y', errors='coerce'), df.dropna().resample('D', on='t').i.sum()",
    "df.x.rolling(2).mean(), pd.cut(df.i, 2), pd.crosstab(df.s, df.b), df.melt('i'), df.merge(df, on='s')",
    "df.pivot_table('x', 's', 'b'), pd.concat([df, df]), np.where(df.b, 1, 0), np.unique(df.i)",
)
