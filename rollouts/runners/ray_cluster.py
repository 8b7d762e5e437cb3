"""Join a Ray cluster, or start a private one that connects only to this machine."""

import logging
import os
import pickle
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from truegym.core.errors import BadInput, Fault
from truegym.core.machine import count_cores
from truegym.server.lean_openenv import defer_heavy_imports

LOCAL = "local"
# Even with the dashboard and usage statistics off, Ray starts an API server, which queries the clouds'
# metadata services. No setting prevents that, so this private method is patched out.
_START_API_SERVER = "ray._private.node.Node.start_api_server"
# The versions for which that patch is known to work. Read Ray's source before raising it and the extra.
MIN_RAY, MAX_RAY = (2, 40), (2, 61)
_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def ray_cluster(address: str = LOCAL) -> Iterator[Any]:
    """Yield the `ray` module, connected. If the caller is already connected, that connection stays open."""
    if address == LOCAL:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        # Despite its name, this keeps the cluster on loopback on any system. Ray reads it at import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    try:
        import ray
    except ImportError:
        raise BadInput("--ray needs Ray: install truegym's `ray` extra") from None
    if ray.is_initialized():
        yield ray
        return
    try:
        if address == LOCAL:
            _start(ray)
        else:
            _join(ray, address)
        yield ray
    finally:
        ray.shutdown()


def call_on_worker(pickled_call: bytes) -> Any:
    """Run a call in a Ray worker. Unpickling it imports OpenEnv, so the heavy imports are deferred first."""
    defer_heavy_imports()
    return pickle.loads(pickled_call)()


def _start(ray: Any) -> None:
    _require_patchable(ray)
    try:
        with mock.patch(_START_API_SERVER):
            ray.init(
                LOCAL,
                num_cpus=count_cores(),
                include_dashboard=False,
                object_store_memory=_OBJECT_STORE_BYTES,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
    except Exception as error:  # Ray raises a bare Exception when a busy machine starts too slowly
        raise Fault(f"Ray did not start: {error}") from error


def _require_patchable(ray: Any) -> None:
    is_supported = MIN_RAY <= tuple(map(int, ray.__version__.split(".")[:2])) <= MAX_RAY
    try:
        is_patchable = is_supported and callable(pkgutil.resolve_name(_START_API_SERVER))
    except (AttributeError, ImportError):
        is_patchable = False
    if not is_patchable:
        raise Fault(
            f"truegym can't stop Ray {ray.__version__} from querying cloud metadata addresses, so it won't "
            "start it. Install truegym's `ray` extra, or start a cluster yourself and pass --ray ADDRESS."
        )


def _join(ray: Any, address: str) -> None:
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise BadInput(f"can't join a Ray cluster at {address}: {error}") from None
