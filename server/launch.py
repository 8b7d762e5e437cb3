"""Run the app under uvicorn."""

import os

import uvicorn

from truegym.server.catalog import examine_all
from truegym.server.gate import MAX_MESSAGE_BYTES
from truegym.server.settings import Settings, variable

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


def launch(host: str, port: int, **settings: object) -> None:
    """Serve until stopped. `settings` that aren't None take the place of their variables."""
    os.environ.update({variable(name): str(value) for name, value in settings.items() if value is not None})
    checked = Settings.from_environment()
    # A worker that can't start would be started again for ever.
    examine_all(checked.env_names())
    uvicorn.run(
        "truegym.server.app:app",
        host=host,
        port=port,
        workers=checked.workers,
        access_log=False,
        # Compression triples the cost of a 20 KB observation.
        ws_per_message_deflate=False,
        # Above our own limit, so that a message a little too large gets an answer and not a closed socket.
        ws_max_size=2 * MAX_MESSAGE_BYTES,
        # A trainer's client can't answer a ping while its thread computes. The idle time-out frees it.
        ws_ping_timeout=checked.idle_timeout,
        timeout_graceful_shutdown=30,
        timeout_worker_healthcheck=120,
    )
