import gzip
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truegym import BadInput
from truegym.core.text import decode, read_text

SAVED = [
    *[("a: café\r\n", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")],
    ("name;Größe\nMüller;1,5\n", "cp1252"),
    ("x²+3×y\n", "cp1252"),
    ("item,price\nTea from São Paulo,£5\n", "cp1252"),
    ("x² − 3×y\n", "utf-8"),
    ("# coding: latin-1\né", "utf-8"),
    ("# 設定ファイルです\na: 1\n", "cp932"),
    ("# Настройки сервера\na: 1\n", "cp1251"),
    ("城市,数量\n北京,3\n上海,4\n", "gb18030"),
    ("", "utf-8"),
    ('{"a": 1}', "utf-8"),
    ("a: 1\nb: 2\n", "utf-16-le"),
]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert decode(text.encode(encoding), "file") == text
    is_a_guess = encoding not in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
    assert len(caught) == is_a_guess


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("city\nŁódź\n", "cp1250"),
        ("Αθήνα,3\n", "cp1253"),
        ("şehir;Iğdır\n", "cp1254"),
        ("臺北,數量\n", "big5"),
    ],
)
def test_a_guessed_encoding_is_named_and_a_given_one_is_obeyed(text, encoding):
    with pytest.warns(UserWarning, match=r"towns\.csv was read as \S+, which is a guess") as caught:
        guessed = decode(text.encode(encoding), "towns.csv")
    assert guessed == text.encode(encoding).decode(str(caught[0].message).split()[4].rstrip(","))
    with warnings.catch_warnings(action="error"):
        assert decode(text.encode(encoding), "towns.csv", encoding) == text


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("klingon", "'klingon' is not a text encoding"),
        ("hex", "not a text"),
        ("utf-8", "a is not text in utf-8"),
    ],
)
def test_a_wrong_encoding_is_refused_by_name(encoding, cause):
    with pytest.raises(BadInput, match=cause):
        decode("Łódź".encode("cp1250"), "a", encoding)


@given(st.text(st.characters(exclude_categories=["C"]) | st.sampled_from("\r\n\t")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "file") == text


def test_a_picture_is_not_text():
    with pytest.raises(BadInput, match="logo is not text"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "logo")


def test_a_missing_or_huge_file_is_refused_by_name(tmp_path):
    with pytest.raises(BadInput, match=r"nowhere.*No such file"):
        read_text(tmp_path / "nowhere")
    (tmp_path / "big").write_text("x" * 11)
    with pytest.raises(BadInput, match="larger than the limit of 10 bytes"):
        read_text(tmp_path / "big", 10)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"x" * 10**6), "larger than the limit of 1,000 bytes"),
        (gzip.compress(b"abc")[:-5], "not a whole gzip file"),
        (b"plain", "not a whole gzip file"),
    ],
    ids=["swollen", "cut off", "not packed"],
)
def test_a_bad_gzip_file_is_refused_by_name(tmp_path, data, cause):
    (tmp_path / "a.jsonl.gz").write_bytes(data)
    with pytest.raises(BadInput, match=rf"a\.jsonl\.gz is {cause}"):
        read_text(tmp_path / "a.jsonl.gz", 1000)
