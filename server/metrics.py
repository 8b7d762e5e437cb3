"""Prometheus counts and latencies."""

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from starlette.requests import Request
from starlette.responses import Response

_BUCKETS = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        self.seconds = Histogram(
            "truegym_call_seconds",
            "Time in an environment",
            ["env", "call"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self.episodes = Counter(
            "truegym_episodes", "Finished episodes", ["env", "outcome"], registry=registry
        )
        self.errors = Counter(
            "truegym_errors", "Calls that ended in an error", ["env", "kind"], registry=registry
        )
        self.sessions = Gauge("truegym_sessions", "Open sessions and leases", ["env"], registry=registry)
        self.capacity = Gauge("truegym_capacity", "The most sessions and leases", ["env"], registry=registry)

    async def page(self, request: Request) -> Response:
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_LATEST)
