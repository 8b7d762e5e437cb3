"""The server's Prometheus metrics."""

from functools import partial

import prometheus_client as prometheus
from starlette.requests import Request
from starlette.responses import Response

_BUCKETS = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self._registry = prometheus.CollectorRegistry()
        histogram = partial(prometheus.Histogram, registry=self._registry, buckets=_BUCKETS)
        counter = partial(prometheus.Counter, registry=self._registry)
        gauge = partial(prometheus.Gauge, registry=self._registry)
        self.seconds = histogram("truegym_call_seconds", "Time in an environment", ["env", "call"])
        self.episodes = counter("truegym_episodes", "Finished episodes", ["env", "outcome"])
        self.errors = counter("truegym_errors", "Calls that ended in an error", ["env", "kind"])
        self.sessions = gauge("truegym_sessions", "Open sessions and leases", ["env"])
        self.capacity = gauge("truegym_capacity", "Maximum number of sessions and leases", ["env"])

    async def serve(self, request: Request) -> Response:
        return Response(prometheus.generate_latest(self._registry), media_type=prometheus.CONTENT_TYPE_LATEST)
