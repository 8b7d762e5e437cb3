"""Start OpenEnv without Gradio, FastMCP and the OpenAI SDK, in a process that is truegym's own.

OpenEnv imports those for parts that we don't use, and they are most of its start-up time and memory.
Deferring them patches OpenEnv's modules, so only our commands, server and helper processes do it.
"""

import importlib
import importlib.util
import sys
from types import ModuleType
from typing import Any

_SERVER = "openenv.core.env_server"
# The names that OpenEnv imports from its heavy modules while it loads.
_HEAVY = {
    "create_web_interface_app": f"{_SERVER}.web_interface",
    "WebInterfaceManager": f"{_SERVER}.web_interface",
    "MCPEnvironment": f"{_SERVER}.mcp_environment",
    "get_server_tools": f"{_SERVER}.mcp_environment",
}


def defer_heavy_imports() -> None:
    """Call this before anything imports OpenEnv. The deferred parts are still loaded on first use."""
    if "openenv.core" not in sys.modules:
        _import_core_without_heavy_modules()
        _defer_package("openenv.core.rubrics")


def _load_heavy_name(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module {_SERVER!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HEAVY[name]), name)


def _import_core_without_heavy_modules() -> None:
    for name, module in _HEAVY.items():
        setattr(sys.modules.setdefault(module, ModuleType(module)), name, None)
    try:
        core = importlib.import_module("openenv.core")
    finally:
        for module in set(_HEAVY.values()):
            del sys.modules[module]
    for name in _HEAVY:
        vars(core).pop(name, None)
        vars(core.env_server).pop(name, None)
    core.env_server.__getattr__ = _load_heavy_name
    core.env_server.http_server.get_server_tools = lambda server: _load_heavy_name("get_server_tools")(server)


def _defer_package(name: str) -> None:
    """Make a package's modules importable, and delay its `__init__` until one of its names is used."""
    spec = importlib.util.find_spec(name)
    assert spec is not None
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    parent, _, child = name.rpartition(".")
    setattr(sys.modules[parent], child, package)

    def load(attribute: str) -> Any:
        if attribute.startswith("__") and attribute != "__all__":
            raise AttributeError(attribute)
        del vars(package)["__getattr__"]
        return getattr(importlib.reload(package), attribute)

    vars(package)["__getattr__"] = load
