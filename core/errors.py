"""The ways a call can go wrong, told apart by whose mistake it is."""


class TruegymError(Exception):
    """Base of every error that truegym raises on purpose."""


class BadInput(TruegymError, ValueError):
    """The caller's mistake: an argument, a task or a file. The message names the cause."""


class Refusal(TruegymError):
    """The agent's mistake: a wrong action. It costs a step and comes back in `error`.

    `world` is the next world, where the refused action still changes it: it may have a price, say.
    """

    def __init__(self, *args: object, world: object = None) -> None:
        super().__init__(*args)
        self.world = world


class Fault(TruegymError, RuntimeError):
    """Our mistake, or the machine's. It is raised, and never becomes a score."""
