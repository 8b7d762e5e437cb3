"""The ASGI app, for `uvicorn server.app:app`. It is configured by the `TRUEGYM_…` variables."""

import os

from truegym.server.lean_openenv import defer_heavy_imports

defer_heavy_imports()

from truegym.server.build import build  # noqa: E402
from truegym.server.launch import DEFAULT_HOST, DEFAULT_PORT, launch  # noqa: E402
from truegym.server.settings import Settings  # noqa: E402

app = build(Settings.from_environment())


def main() -> None:
    """The entry point that OpenEnv's tools expect here. For flags, use `truegym serve`."""
    launch(DEFAULT_HOST, int(os.environ.get("PORT", DEFAULT_PORT)))


if __name__ == "__main__":
    main()
