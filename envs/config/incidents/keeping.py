"""Requirements that the rest of a project's behaviour stays as it was at the start."""

from collections.abc import Callable, Iterator, Mapping

from truegym.envs.config.incidents.incident import BehaviourT, Requirement

# What is so, such as `("reaches", "web", "db")`, with its value if it has one.
Fact = tuple[str, ...]
Facts = Mapping[Fact, object]


def keep(
    text: str,
    list_facts: Callable[[BehaviourT], Facts],
    start: BehaviourT,
    may_change: Callable[[Fact, object, object], bool] = lambda fact, old, new: False,
) -> Requirement[BehaviourT]:
    """The facts must stay as at `start`, but for the changes that `text` itself allows.

    Args:
        may_change: Takes a fact with its old and new values, either of which is None if it is absent.
    """

    def check(behaviour: BehaviourT) -> Iterator[str]:
        before, after = list_facts(start), list_facts(behaviour)
        for fact in {**before, **after}:
            old, new = before.get(fact), after.get(fact)
            if old != new and not may_change(fact, old, new):
                yield f"{' '.join(fact)}: {'new' if old is None else 'gone' if new is None else 'changed'}"

    return Requirement(text, check, is_silent=True)
