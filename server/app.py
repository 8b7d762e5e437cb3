"""The ASGI app, for `uvicorn server.app:app`. `TRUEGYM_…` variables set it up."""

import os

from truegym.server.lean_openenv import defer_heavy_imports

defer_heavy_imports()

from truegym.server.build import build  # noqa: E402
from truegym.server.launch import DEFAULT_HOST, DEFAULT_PORT, launch  # noqa: E402
from truegym.server.settings import Settings  # noqa: E402

app = build(Settings.from_environment())


def main() -> None:
    """What OpenEnv's tools expect to find here; `truegym serve` has the flags."""
    launch(DEFAULT_HOST, int(os.environ.get("PORT", DEFAULT_PORT)))


if __name__ == "__main__":
    main()
