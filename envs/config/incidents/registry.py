"""The domains that have incidents, and the built-in incident of an id."""

from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.compose import domain as compose
from truegym.envs.config.incidents.kubernetes import domain as kubernetes
from truegym.envs.config.incidents.task import IncidentTask, make_task

DOMAINS = {domain.name: domain for domain in (compose.DOMAIN, kubernetes.DOMAIN)}
# An id without a family draws one of these. A change to this list would change released tasks.
_DRAWN_DOMAINS = ("compose", "kubernetes")


def choose_domain(task_id: TaskId) -> str:
    return task_id.variant or task_id.random("domain").choice(_DRAWN_DOMAINS)


def generate(task_id: TaskId) -> IncidentTask:
    domain = DOMAINS[choose_domain(task_id)]
    return make_task(domain.name, domain.generate(task_id), task_id.level)
