"""How the server reads its `TRUEGYM_…` variables."""

import os

import pytest

from truegym.core.errors import BadInput
from truegym.server.settings import Settings, to_variable_name


@pytest.fixture
def read(monkeypatch):
    """Read the settings from these variables, without any that the test run itself has."""
    for name in os.environ.keys() & map(to_variable_name, Settings.model_fields):
        monkeypatch.delenv(name)

    def read_settings(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return Settings.from_environment()

    return read_settings


@pytest.mark.parametrize("blank", ["", " \t\n"])
def test_a_blank_variable_counts_as_unset(read, blank):
    defaults = read()
    assert read(**{to_variable_name(name): blank for name in Settings.model_fields}) == defaults


def test_spaces_around_a_value_are_dropped(read):
    settings = read(TRUEGYM_WORKERS=" 3 ", TRUEGYM_TOKEN=" abc\n", TRUEGYM_RECORDINGS=" /a b ")
    assert (settings.workers, settings.token, str(settings.recordings)) == (3, "abc", "/a b")


@pytest.mark.parametrize("token", ["null", "None", "123"])
def test_a_token_is_never_read_as_json(read, token):
    assert read(TRUEGYM_TOKEN=token).token == token


def test_similar_names_and_unknown_variables_change_nothing(read):
    settings = read(
        TRUEGYM_TOKEN="abc", truegym_token="", truegym_workers="3", WORKERS="4", TRUEGYM_OTHER="1"
    )
    assert (settings.token, settings.workers) == ("abc", 1)


def test_the_error_names_every_bad_setting(read):
    with pytest.raises(BadInput) as error:
        read(TRUEGYM_WORKERS="0", TRUEGYM_LEASE_TTL="-1")
    assert str(error.value) == (
        "TRUEGYM_… setting: workers: Input should be greater than or equal to 1; "
        "lease_ttl: Input should be greater than 0"
    )


def test_a_token_appears_in_no_error_and_no_repr(read):
    assert "secret" not in repr(read(TRUEGYM_TOKEN="secret"))
    with pytest.raises(BadInput, match="token: String should match") as error:
        read(TRUEGYM_TOKEN="my secret")
    assert "secret" not in str(error.value)
