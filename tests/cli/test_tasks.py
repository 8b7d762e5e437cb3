import json

import pytest
from typer.testing import CliRunner

from truegym.cli.main import build
from truegym.core.errors import BadInput
from truegym.core.tasks.choice import pin_task
from truegym.envs import registry


@pytest.fixture
def tasks(monkeypatch, tmp_path):
    monkeypatch.setattr("truegym.cli.main.defer_heavy_imports", lambda: None)
    monkeypatch.chdir(tmp_path)

    def run(line):
        result = CliRunner().invoke(build(), ["tasks", *line.split()], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return [row.split("\t") for row in result.stdout.splitlines()]

    return run


@pytest.mark.parametrize("name", registry.list_built_in())
def test_a_familys_tasks_are_those_that_reset_chooses(tasks, name):
    environment = registry.load(name).environment
    source = environment.task_source
    listed = tasks(f"{name} --split test --difficulty all -n 2")
    assert len(listed) == 8 and {family for _, family in listed} <= source.families.keys()
    for family in {family for _, family in listed}:
        arguments = environment.arguments_type(split="test", index=0, family=family)
        expected = pin_task(name, source, arguments, "").task_id
        assert tasks(f"{name} --split test --family {family} -n 1") == [[expected, family]]


def test_each_family_is_listed_in_turn_at_the_difficulties_that_it_has(tasks, tmp_path):
    (_, easy), (_, hard) = tasks("gui --difficulty easy,hard -n 1")
    tasks(f"gui --difficulty all --family {easy},{hard} -n 2 --out list.tsv")
    ids = [line.split()[0] for line in (tmp_path / "list.tsv").read_text().splitlines()]
    assert ids == [
        f"gui/train/{at}/{i}/{name}" for i in (0, 1) for at, name in [("easy", easy), ("hard", hard)]
    ]
    with pytest.raises(BadInput, match=f"the family {easy} is easy, not hard"):
        tasks(f"gui --difficulty hard --family {easy}")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("config --split demo", "not one of train, validation, test"),
        ("config --difficulty hrad", "not .hrad."),
        ("config --family nginx", "choose from compose"),
        ("config --split test -n 1001", "1,000 tasks"),
        ("config --format csv", "not one of list, gui-rl"),
        ("config --out missing/list.tsv", "can't write missing/list.tsv"),
        ("config --option max_steps=3", "needs a --format"),
        ("config --format gui-rl --out folder", "only gui's tasks"),
        ("gui --format gui-rl", "needs --out"),
        ("gui --format gui-rl --out folder --option screen=big", "screen"),
        ("gui --format gui-rl --out folder --option seed=1", "own flags choose"),
    ],
)
def test_a_wrong_flag_is_named_and_nothing_is_written(tasks, tmp_path, line, named):
    with pytest.raises(BadInput, match=named):
        tasks(line)
    assert not list(tmp_path.iterdir())


def test_an_export_replaces_its_own_list_and_no_other(tasks, tmp_path):
    listing = tmp_path / "train_nochrome.json"
    for count in (2, 1):
        tasks(f"gui --format gui-rl --out . -n {count}")
    assert json.loads(listing.read_text()) == {"truegym": ["gui-train-normal-0"]}
    listing.write_text('{"gimp": []}')
    with pytest.raises(BadInput, match="lists other tasks"):
        tasks("gui --format gui-rl --out .")
    assert listing.read_text() == '{"gimp": []}'
