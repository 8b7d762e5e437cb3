import pytest

from tests.rollouts.kit import MODEL_VARIABLES


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    """Keep tests from finding a real endpoint in the variables, and from leaving run folders behind."""
    for name in MODEL_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_retry_delays(monkeypatch):
    monkeypatch.setattr("truegym.rollouts.runners.episode_runner._RETRY_DELAYS_S", (0, 0))
