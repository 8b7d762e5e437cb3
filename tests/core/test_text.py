import pytest
from hypothesis import given
from hypothesis import strategies as st

import truegym
from truegym import BadInput
from truegym.core.task_files import read_json_tasks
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
]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding), "file") == text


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
    "text",
    ['[{"a": 1}, {"a": 2}]', '\ufeff{"a": 1}\r\n\r\n{"a": 2, "format_version": 1}', '{\n"a": 1\n}\n{"a":2}'],
)
def test_arrays_and_json_lines_give_the_same_tasks(tmp_path, text):
    (tmp_path / "TASKS.JSON").write_text(text)
    assert [task for _, task in read_json_tasks(tmp_path)] == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1}\n{"a": }', "line 2: not JSON"),
        ('{"a": 1}\n\n7', "line 3: a task must be a JSON object"),
        ("[" * 100_000, "too deep"),
        (" \n", "holds no task"),
        ('{"format_version": 2}', "format_version 1, not 2"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_task_file_names_its_cause(tmp_path, text, cause):
    (tmp_path / "tasks.jsonl").write_text(text)
    with pytest.raises(BadInput, match=cause):
        read_json_tasks(tmp_path / "tasks.jsonl")


def test_copies_in_hidden_folders_are_not_tasks(tmp_path):
    for name in ("a.json", ".ipynb_checkpoints/a.json", ".github/b.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"target": 1}')
    assert len(truegym.load_tasks("toy", tmp_path)) == 2
