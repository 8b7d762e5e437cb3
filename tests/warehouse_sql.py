"""Answer a warehouse's questions in SQLite, from the tables that the agent gets and the choices made."""

import re
import sqlite3
from contextlib import closing
from decimal import Decimal
from functools import partial
from itertools import chain, dropwhile, takewhile

import yaml

from tests.support import ROOT
from truegym.envs.skills.tasks.builtin.warehouse.chains import write_chain
from truegym.envs.skills.tasks.builtin.warehouse.open_points import get_controlled

SQL = yaml.safe_load((ROOT / "tests/envs/skills/data/warehouse_sql.yaml").read_text(encoding="utf-8"))
KEYS = ("id", "merged_into", "referrer", "customer_id", "order_id", "product_id")
LABELS = ("status", "channel", "segment", "region", "category")
MONTHLY_HELPERS = {"tally", "streak", "gap", "spent", "cap", "carry"}
DAY = "CAST(julianday({}) + 0.5 AS INTEGER)"


def clean(column, cell):
    if cell is None:
        return None
    if column.name in KEYS:
        return int("".join(takewhile(str.isdigit, dropwhile(lambda char: not char.isdigit(), cell))))
    if column.name in ("price", "amount"):
        return int(Decimal(cell.translate(str.maketrans("(", "-", " $,)"))) * 100)
    return cell.strip(" ").lower() if column.name in LABELS else cell


def load(db, tables, first_month):
    for name, (columns, _) in tables.items():
        db.execute(f"CREATE TABLE {name} ({', '.join(column.name for column in columns)})")
        marks = ", ".join(DAY.format("?") if column.kind == "date" else "?" for column in columns)
        rows = zip(*([clean(column, cell) for cell in column.cells] for column in columns), strict=True)
        db.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    start = f"'{first_month}-01'"
    db.executescript(f"""
        CREATE TABLE calendar AS WITH RECURSIVE n(day) AS (
          SELECT {DAY.format(start)} UNION ALL SELECT day + 1 FROM n LIMIT 620)
        SELECT day, CAST(strftime('%w', day) AS INTEGER) AS weekday, strftime('%Y-%m', day) AS name FROM n;
        CREATE TABLE month AS SELECT name, ROW_NUMBER() OVER (ORDER BY name) AS m,
          MIN(day) AS first, MAX(day) AS last
        FROM calendar GROUP BY name;""")


def translate(template, term, edition):
    entry = SQL["question"] | SQL[term.name] if term.part.group == "questions" else SQL[term.name]

    def spell(slot, option):
        return option if option.isdigit() else (SQL if slot == "when" else entry)[slot][option]

    values = {slot: spell(slot, option) for slot, option in term.chosen.items()}
    if term.cutover:
        slot, older, day = term.cutover
        moment, start = "x.first" if term.part.is_monthly else "s.placed", DAY.format(f"'{day}'")
        values[slot] = f"(CASE WHEN {moment} < {start} THEN {spell(slot, older)} ELSE {values[slot]} END)"
    values |= {name: link.code for name, link in term.links.items()} | {"rows": entry.get("rows")}
    if term.clauses:
        values |= spell_clauses(term, entry["facts"])
    while "{" in template:
        template = template.format_map(values)

    def look_up(found):
        name, row = found.groups()
        if name in MONTHLY_HELPERS or (name in edition and edition[name].part.is_monthly):
            return f'(SELECT t_.v FROM "{name}" t_ WHERE t_.c = {row or "x"}.c AND t_.m = {row or "x"}.m)'
        return f'(SELECT t_.v FROM "{name}" t_ WHERE t_.id = {row or "s"}.id)'

    rounding = SQL["divide"]["way"][edition["divide"].chosen["way"]]
    text = re.sub(r"@(\w+)(?:@(\w+))?", look_up, template)
    while (at := text.rfind("ROUNDED(")) >= 0:
        end = find_closing(text, at + len("ROUNDED"))
        top, bottom = text[at + len("ROUNDED(") : end].rsplit(",", 1)
        text = f"{text[:at]}({rounding.replace(':top', top).replace(':bottom', bottom)}){text[end + 1 :]}"
    return text


def spell_clauses(term, known):
    """A fact that is not among those known is one of the handbook's flags."""
    facts = [
        f"INSERT INTO fact SELECT id, {place}, {known.get(name, '@' + name)} FROM sale s;"
        for place, name in enumerate(term.facts)
    ]
    clauses = [str((rate, size, *chain.from_iterable(condition))) for condition, size, rate in term.clauses]
    return {"facts": "\n".join(facts), "clauses": ", ".join(clauses)}


def find_closing(text, opening):
    depth = 0
    for at in range(opening, len(text)):
        depth += (text[at] == "(") - (text[at] == ")")
        if depth == 0:
            return at
    raise ValueError(text)


def fill_table(db, name, expression, is_monthly, each):
    keys, source = ("c, m", "cell x") if is_monthly else ("id", "sale s")
    db.execute(f'CREATE TABLE "{name}" ({keys}, v, PRIMARY KEY ({keys}))')
    for (k,) in db.execute(f"SELECT DISTINCT {each or 0} FROM {source} ORDER BY 1").fetchall():
        db.execute(
            f'INSERT INTO "{name}" SELECT {keys}, ({expression}) FROM {source} WHERE {each or 0} = {k}'
        )


def define(db, term, edition):
    entry, is_monthly = SQL.get(term.name, {}), term.part.is_monthly
    if term.local:
        define(db, term.local, edition)
    # A flag is defined again for a term that has a version of its own, and once more after it.
    for table in {term.name, entry.get("helper"), *re.findall(r"CREATE TABLE (\w+)", entry.get("setup", ""))}:
        db.execute(f'DROP TABLE IF EXISTS "{table}"')
    if "setup" in entry:
        db.executescript(translate(entry["setup"], term, edition))
    for table, key in ((entry.get("helper"), "helper_sql"), (term.name, "sql")):
        if key in entry:
            fill_table(db, table, translate(entry[key], term, edition), is_monthly, entry.get("each"))
    if term.local:
        define(db, edition[term.local.name], edition)


def answer(tables, first_month, edition, question=None, query=None):
    """Return a question's answer, or else the rows of a query."""
    with closing(sqlite3.connect(":memory:")) as db:
        load(db, tables, first_month)
        for term in edition.values():
            define(db, term, edition)
        if question is None:
            return db.execute(query).fetchall()
        rows = db.execute(translate(SQL["question"]["query"], question, edition))
        return {g if h is None else (g, h): value for g, h, value in rows}


def list_disagreements(plan):
    """Compare what the grader expects, on each warehouse, and the totals and ledger that are printed."""
    month, questions, wrong = plan.calendar.name(1), write_chain(plan), []
    for number, (stage, question) in enumerate(zip(plan.stages, questions, strict=True)):
        for case in question.cases:
            expected = dict(zip(case.answer.keys, case.answer.items, strict=True))
            if answer(case.table, month, stage.edition, stage.question) != expected:
                wrong.append(f"question {number + 1}")
    channel = "channel" if plan.level.controls == "channel" else "''"
    source = f"sale JOIN {get_controlled(plan.edition, plan.level).name} USING (id) WHERE m <= 6"
    query = f"SELECT m, {channel}, SUM(v) FROM {source} GROUP BY 1, 2 HAVING SUM(v)"
    ask = partial(answer, questions[0].visible.table, month, plan.edition)
    totals = {(m, part): v for m, part, v in ask(query=query)}
    if totals != {at: total for at, total in plan.totals.items() if total}:
        wrong.append("totals")
    if plan.ledger:
        ends = ", ".join(f"({end})" for end in plan.ledger)
        batch = f"SELECT MIN(column1) FROM (VALUES {ends}) WHERE column1 >= id"
        if dict(ask(query=f"SELECT ({batch}), SUM(v) FROM adjustment GROUP BY 1")) != plan.ledger:
            wrong.append("ledger")
    return wrong
