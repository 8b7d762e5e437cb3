import pytest

from tests.rollouts.kit import MODEL_VARIABLES


@pytest.fixture(autouse=True)
def private_surroundings(monkeypatch, tmp_path):
    """No test finds a real endpoint in the variables, or leaves a default run folder behind."""
    for name in MODEL_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_pause_before_retries(monkeypatch):
    monkeypatch.setattr("truegym.rollouts.runners.player._PAUSES_BEFORE_RETRIES", (0, 0))
