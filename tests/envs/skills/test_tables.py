"""Users' tables, as people save them."""

import datetime

import openpyxl
import pandas as pd
import pytest

from truegym import BadInput
from truegym.envs.skills.tasks.own.tables.reading import TableOptions, read_table

RECORDS = [
    {"name": "Zoë", "price": 1250.5, "day": "2024-01-05"},
    {"name": "Ana", "price": None, "day": "2024-02-17"},
    {"name": "Jun", "price": -7.25, "day": "2023-12-01"},
]
CLEAN = "name,price,day\nZoë,1250.5,2024-01-05\nAna,,2024-02-17\nJun,-7.25,2023-12-01\n"
GERMAN = "name;price;day\nZoë;1.250,50;05.01.2024\nAna;;17.02.2024\nJun;-7,25;01.12.2023\n"
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "a space after each comma": CLEAN.replace(",", ", ").replace(", ,", ",,"),
    "a byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "Excel's separator line": "sep=;\n" + GERMAN,
    "a Markdown fence": f"```csv\n{CLEAN}```\n",
    "a title": "Sales, by day\n\n" + GERMAN,
    "a padded title, blank rows and a note": f"Sales,,\n,,\n{CLEAN},,\nSource: the till,,\n",
    "a separator at the end of each line": CLEAN.replace("\n", ",\n"),
    "American": 'name,price,day\nZoë,"$1,250.50",1/5/2024\nAna,N/A,2/17/2024\nJun,($7.25),12/1/2023\n',
    "French": "name;price;day\nZoë;1\u202f250,5 €;05/01/24\nAna;-;17/02/24\nJun;−7,25 €;01/12/23\n",
    "months by name": 'name,price,day\nZoë,1250.5,5 Jan 2024\nAna,,"Feb 17, 2024"\nJun,-7.25,01-Dec-23\n',
}


@pytest.fixture
def read(tmp_path):
    def read(text, /, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table.csv", TableOptions(**options))

    return read


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_reads_like_the_clean_one(read, text):
    assert read(text) == (RECORDS, ["day"])


def test_excels_unicode_text_reads_like_the_clean_one(read):
    assert read(CLEAN.replace(",", "\t"), "utf-16") == (RECORDS, ["day"])


@pytest.mark.parametrize(
    ("text", "options", "cells"),
    [
        ("a,b\n007,x\n120,y\n", {}, ["007", "120"]),
        ("a,b\nNA,x\nDE,y\n", {}, ["NA", "DE"]),
        ("a,b\n north,x\nNorth ,y\n", {}, [" north", "North "]),
        ("a,b\n1.2.3,x\n1.10.24,y\n", {}, ["1.2.3", "1.10.24"]),
        ("a,b\n12.5%,x\n7%,y\n", {}, [0.125, 0.07]),
        ("a,b\nTRUE,x\nfalse,y\n", {}, [True, False]),
        ("a,b\n１２．５,x\ninf,y\n", {}, [12.5, float("inf")]),
        ('b, a\n"x,y", one\n, two\n', {}, ["one", "two"]),
        ("a\n1,5\n2,25\n", {}, [1.5, 2.25]),
        ("a;b\n1.234;0,5\n", {}, [1234]),
        ("a;b\n1.234;x\n", {"decimal": "."}, [1.234]),
        ("a,b\n01/02/2024,13/02/2024\n", {}, ["2024-02-01"]),
        ("a,b\n01/02/2024,x\n", {"day_first": False}, ["2024-01-02"]),
        ("a,b\n45296,x\n45296.5,y\n,z\n", {"dates": ["a"]}, ["2024-01-05", "2024-01-05T12:00:00", None]),
        ("a,b\n45296,x\n", {}, [45296]),
        ("a,b\n$5,x\n$6,y\n", {"text": ["a"]}, ["$5", "$6"]),
    ],
)
def test_cells_keep_their_meaning(read, text, options, cells):
    assert [record["a"] for record in read(text, **options)[0]] == cells


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "a,b\n01/02/2024,x\n",
            "line 2: the date '01/02/2024' in 'a' can be read in two ways; add \"day_first\"",
        ),
        ("a;b\n1.234;x\n", "line 2: the number '1.234' in 'a' can be read in two ways; add \"decimal\""),
        ("a,b\n1,x\n2,x\nabout 4,x\n", "line 4: 'about 4' is not a number"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "line 4 is a row of totals"),
        ("a,b\nx,1\ny,2,5\nz,3\n", "line 3 has a value in column 3"),
        ('a,b\n"x,1\ny,2\n', "check the quotation marks"),
        ("a,b\nx,1\ny,2\n(2 rows)\n", r"line 4 holds only '\(2 rows\)'"),
        ("a,due date\nx,45296\n", 'may be a spreadsheet\'s dates; add "dates"'),
        ("a,a\n1,2\n", "names the column 'a' twice"),
        ("x,1.5\ny,2.5\n", "line 1 should name the columns"),
        ("a,b\n", "no rows"),
        ("", "is empty"),
        pytest.param("a,b\n" + "1,2\n" * 60_000, "limit of 100,000 cells", id="too large"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(read, text, reason):
    with pytest.raises(BadInput, match=f"table.csv: .*{reason}"):
        read(text)


def test_a_workbook_with_a_title_and_text_among_its_numbers_reads_like_the_clean_one(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "table.xlsx"
    for row in (
        ["Sales"],
        [],
        [None, "name", "price", "day"],
        [None, "Zoë", "1.250,50", datetime.date(2024, 1, 5)],
        [None, "Ana", None, "17/02/2024"],
        [None, "Jun", -7.25, datetime.datetime(2023, 12, 1)],
    ):
        book.active.append(row)
    book.create_sheet("Notes").append(["Made by the till"])
    book.save(file)
    assert read_table(file) == (RECORDS, ["day"])

    book["Notes"].append(["a", "=1+1"])
    book.save(file)
    with pytest.raises(BadInput, match=r'several sheets .* name one as "sheet"'):
        read_table(file)
    assert read_table(file, TableOptions(sheet="Sheet")) == (RECORDS, ["day"])
    with pytest.raises(BadInput, match="has no saved value"):
        read_table(file, TableOptions(sheet="Notes"))


def test_parquet_keeps_its_types(tmp_path):
    pd.DataFrame(RECORDS, index=[5, 3, 9]).astype({"day": "datetime64[ns]"}).to_parquet(
        tmp_path / "t.parquet"
    )
    assert read_table(tmp_path / "t.parquet") == (RECORDS, ["day"])


@pytest.mark.parametrize(
    ("name", "reason"), [("t.xlsx", "not an xlsx"), ("t.parquet", "as Parquet"), ("t.xls", "save it as CSV")]
)
def test_a_file_that_is_not_what_its_name_says_is_refused(tmp_path, name, reason):
    (tmp_path / name).write_text(CLEAN, "utf-8")
    with pytest.raises(BadInput, match=reason):
        read_table(tmp_path / name)
