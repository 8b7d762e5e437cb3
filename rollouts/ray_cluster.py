"""Join a Ray cluster, or start a private one that talks to nothing but this machine."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from truegym.core.errors import BadInput, Fault
from truegym.core.machine import cores

LOCAL = "local"
_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def ray_cluster(address: str = LOCAL) -> Iterator[Any]:
    """The `ray` module, connected. A connection that the caller made already is used, and left open."""
    if address == LOCAL:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        # Ray's switch for a one-machine cluster on loopback, on any system. It is read at import.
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


def _start(ray: Any) -> None:
    # Without a dashboard, Ray's API server does one thing: it asks the clouds' metadata services where it
    # runs, even with usage statistics off. No setting leaves it out.
    try:
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(
                LOCAL,
                num_cpus=cores(),
                include_dashboard=False,
                object_store_memory=_OBJECT_STORE_BYTES,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
    except Exception as error:  # Ray raises a bare Exception when a busy machine starts too slowly
        raise Fault(f"Ray did not start: {error}") from error


def _join(ray: Any, address: str) -> None:
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise BadInput(f"can't join a Ray cluster at {address}: {error}") from None
