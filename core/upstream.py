"""OpenEnv's classes, imported without Gradio.

OpenEnv loads Gradio for a web page that we don't use, which triples the time to start and doubles
the memory. Import OpenEnv through this module; the page still loads for whoever asks for it.
"""

import importlib
import sys

_WEB_NAMES = ("create_web_interface_app", "WebInterfaceManager")


def _web_name(name: str) -> object:
    if name not in _WEB_NAMES:
        raise AttributeError(f"module 'openenv.core.env_server' has no attribute {name!r}")
    return getattr(importlib.import_module("openenv.core.env_server.web_interface"), name)


def _import_without_gradio() -> None:
    if "openenv.core" in sys.modules or "gradio" in sys.modules:
        return
    sys.modules["gradio"] = None  # type: ignore[assignment]  # OpenEnv takes this for "not installed"
    try:
        core = importlib.import_module("openenv.core")
    finally:
        del sys.modules["gradio"]
    for name in _WEB_NAMES:
        vars(core).pop(name, None)
        vars(core.env_server).pop(name, None)
    vars(core.env_server)["__getattr__"] = _web_name


_import_without_gradio()

from openenv.core.client_types import StepResult  # noqa: E402
from openenv.core.env_client import EnvClient  # noqa: E402
from openenv.core.env_server import (  # noqa: E402
    Action,
    ConcurrencyConfig,
    Environment,
    Observation,
    State,
    WSErrorCode,
    create_fastapi_app,
    serialize_observation,
)
from openenv.core.env_server.types import EnvironmentMetadata  # noqa: E402
from openenv.core.generic_client import GenericEnvClient  # noqa: E402
from openenv.core.rubrics.base import Rubric  # noqa: E402

__all__ = [
    "Action",
    "ConcurrencyConfig",
    "EnvClient",
    "Environment",
    "EnvironmentMetadata",
    "GenericEnvClient",
    "Observation",
    "Rubric",
    "State",
    "StepResult",
    "WSErrorCode",
    "create_fastapi_app",
    "serialize_observation",
]
