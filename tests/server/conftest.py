import pytest

from tests.support import running_server


@pytest.fixture(scope="session")
def toy_server(tmp_path_factory):
    with running_server("toy", "--recordings", tmp_path_factory.mktemp("recordings")) as server:
        yield server
