"""What an episode has been charged, and the quality that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from truegym.envs.skills.pricing.prices import Prices
from truegym.envs.skills.tasks.questions import Chain

# The reference's code is terse. Code that is this many times as long loses nothing, so golf earns nothing.
ALLOWANCE = 1.5


@dataclass(frozen=True, slots=True)
class Bill:
    prices: Prices
    par: float
    total: int = 0
    # The part of the total that went into right answers and the skills that gave them.
    useful: int = 0
    paid_templates: frozenset[str] = frozenset()
    useful_templates: frozenset[str] = frozenset()
    repriced_templates: frozenset[str] = frozenset()
    # For a skill that was repaired or is a repair: what was paid towards it, and has not been useful yet.
    outlays: Mapping[str, int] = field(default_factory=dict)

    @property
    def quality(self) -> float:
        """The allowance covers no waste, so a wrong try or an unused skill always costs something."""
        return self.par / max(1, max(self.par, self.useful) + self.total - self.useful)

    def charge(self, price: int, is_useful: bool = False) -> "Bill":
        return replace(self, total=self.total + price, useful=self.useful + price * is_useful)

    def charge_creation(self, template: str) -> "Bill":
        bill = self.charge(self.prices.price_template(template))
        outlays = {other: paid for other, paid in self.outlays.items() if other != template}
        return replace(bill, paid_templates=self.paid_templates | {template}, outlays=outlays)

    def charge_repair(self, old: str, new: str) -> "Bill":
        """The new version takes over what was paid for the old one, if that gave no right answer."""
        price = self.prices.price_repair(old, new)
        outlays = {**self.outlays, old: 0, new: self._get_outlay(old) + price}
        return replace(self.charge(price), paid_templates=self.paid_templates | {new}, outlays=outlays)

    def _get_outlay(self, template: str) -> int:
        if template in self.useful_templates:
            return 0
        return self.outlays.get(template, self.prices.price_template(template))

    def charge_use(self, template: str, is_useful: bool) -> "Bill":
        """An older skill is paid for at its first use, so that earlier episodes change no score."""
        bill = self if template in self.paid_templates else self.charge_creation(template)
        if not is_useful or template in self.useful_templates:
            return bill
        useful = self.useful + min(self.prices.price_template(template), self._get_outlay(template))
        return replace(bill, useful=useful, useful_templates=self.useful_templates | {template})

    def charge_wrong_guess(self, template: str) -> "Bill":
        """Charge, once, for the words of a useful skill that were taken for names but had a meaning."""
        if template in self.repriced_templates:
            return self
        rest = self.prices.without_guesses.price_template(template) - self.prices.price_template(template)
        return replace(
            self.charge(max(0, rest), True), repriced_templates=self.repriced_templates | {template}
        )


def open_bill(questions: Chain) -> Bill:
    prices = Prices.for_chain(questions)
    return Bill(prices, prices.price_reference(questions, ALLOWANCE))
