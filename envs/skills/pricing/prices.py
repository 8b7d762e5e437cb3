"""The price of code, templates and calls in tokens.

Comments, spacing and made-up names are free, because the price is that of the code stripped of them. It
holds only if the stripped code is right too, which `step.py` checks. All else is paid for.
"""

import keyword
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from truegym.envs.skills.costs import compute_text_cost
from truegym.envs.skills.grading.linking import Linked, read_definitions
from truegym.envs.skills.library import MAX_NAME_LENGTH
from truegym.envs.skills.pricing.tokens import FIRST_MARKER, MARKER, NUMBER, WORD, Token, split_string, strip
from truegym.envs.skills.pricing.vocabulary import collect_words, load_library_words
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.skills.templates import fill, list_parameters

MAX_FREE_COMMENT_LENGTH = 1000
MAX_FREE_DIGITS = 4
# Longer text would be slow to scan, and costs its characters.
MAX_SCANNED_LENGTH = 20_000

_MAX_FREE_SIGNS_PER_TOKEN = 2
_FREE_SIGNS = (")", "]", "}", ",", ";")
# A space beside a sign is layout. One between two words could stand for any sign, so it is paid for.
_TEXT_PIECE = re.compile(
    rf"((?a:{NUMBER.pattern}))|({WORD.pattern})|((?<=[^\w ]) |(?<=\w) (?=[^\w ]))|.", re.S
)
_WORD_PART = re.compile(f"(_|{MARKER.pattern})")


@dataclass(frozen=True, slots=True)
class Prices:
    """Prices in tokens, given the words that a chain adds to those of the libraries."""

    chain_words: frozenset[str]
    extra_words: frozenset[str] = frozenset()
    # Whether every unknown word is taken for a name, or only those that the code plainly defines.
    guesses_names: bool = True

    @classmethod
    def for_chain(cls, questions: Sequence[Question]) -> "Prices":
        return cls(collect_words(questions))

    @property
    def without_guesses(self) -> "Prices":
        return replace(self, guesses_names=False)

    def __contains__(self, word: object) -> bool:
        return word in self.chain_words or word in self.extra_words or word in load_library_words()

    def price_code(self, code: str) -> int:
        if len(code) > MAX_SCANNED_LENGTH:
            return compute_text_cost(code)
        lines, comments, names = strip(code, self, self.guesses_names)
        prices = self._knowing(names.values())
        excess = _count_excess(names, MAX_NAME_LENGTH) + _count_excess(
            ["".join(comments)], MAX_FREE_COMMENT_LENGTH
        )
        return max(1, sum(prices._price_line(line.tokens) for line in lines) + excess)

    def price_template(self, template: str) -> int:
        if len(template) > MAX_SCANNED_LENGTH:
            return compute_text_cost(template)
        if read_definitions(template):
            return self.price_code(template)
        markers = _assign_markers(template)
        price = self._knowing(markers.values()).price_code(fill(template, markers))
        return price + _count_excess(markers, MAX_NAME_LENGTH)

    def price_repair(self, old: str, new: str) -> int:
        """Price a function skill without the statements that it keeps, word for word, from the one before."""
        # Made-up names are numbered as they come, so statements are compared under their own names.
        spelled = self._knowing(WORD.findall(f"{old} {new}"))
        before, after = (
            [tuple(token.text for token in line.tokens) for line in strip(code, spelled, False).lines]
            for code in (old, new)
        )
        lines, _, names = strip(new, self, self.guesses_names)
        prices, unused, price = self._knowing(names.values()), Counter(before), self.price_code(new)
        for words, line in zip(after, lines, strict=True):
            unused[words] -= 1
            price -= prices._price_line(line.tokens) if unused[words] >= 0 else 0
        return max(1, price)

    def price_call(self, params: Mapping[str, object]) -> int:
        """A value may land in a string as well as in code, so nothing in it is free but its quotes."""
        texts = [str(value) for value in params.values()]
        texts = [text[1:-1] if text[:1] == text[-1:] in ("'", '"') else text for text in texts]
        return 1 + sum(map(self._price_text, texts)) + _count_excess(params, MAX_NAME_LENGTH)

    def price_reference(self, questions: Sequence[Question], allowance: float = 1) -> float:
        """Price each skill once, its calls, and any plain code. `allowance` scales all but the calls."""
        calls = [question.call for question in questions if question.call]
        composed = [question.composition for question in questions if question.composition]
        skills = {call.template for call in calls}.union(*(one.functions.values() for one in composed))
        plain = [q.composition.code if q.composition else q.solution for q in questions if not q.call]
        code = sum(map(self.price_template, skills)) + sum(map(self.price_code, plain))
        return allowance * code + sum(self.price_call(call.params) for call in calls)

    def strip_code(self, code: str) -> str:
        """Return the part of the code that `price_code` charges for."""
        return code if len(code) > MAX_SCANNED_LENGTH else strip(code, self, self.guesses_names).code

    def strip_linked(self, linked: Linked) -> str:
        """The same for code with the definitions that it uses, which together may be of any length."""
        return strip(linked.code, self, self.guesses_names).code

    def strip_call(self, template: str, params: Mapping[str, object]) -> str:
        """Return the code of a call, made only of what `price_template` and `price_call` charge for."""
        markers = _assign_markers(template)
        texts = {marker: str(params[name]) for name, marker in markers.items()}
        # A value may name one of the template's variables, and has then paid for that name.
        prices = self._knowing(WORD.findall(" ".join(texts.values())))
        return MARKER.sub(lambda at: texts.get(at[0], at[0]), prices.strip_code(fill(template, markers)))

    def _knowing(self, words: Iterable[str]) -> "Prices":
        return replace(self, extra_words=self.extra_words.union(words))

    def _price_line(self, tokens: Sequence[Token]) -> int:
        edge, price, free = Token("sign", ""), 0, 0
        for before, (kind, text, _, _), after in zip(
            [edge, *tokens], tokens, [*tokens[1:], edge], strict=False
        ):
            if kind == "word" and after.text == "=" and self._price_text(text) == 1:
                continue  # Naming a step or an argument is for the reader. Its `=` counts as a free sign.
            if text == "=" and before.kind == "word":
                free += 1
            elif kind != "sign":
                price += self._price_text(split_string(text)[1] if kind == "string" else text)
            elif text in _FREE_SIGNS or (text == "(" and _only_groups(before, after)):
                free += 1
            else:
                price += 1
        # Ordinary code has fewer free signs than paid tokens. A long run of them could spell something.
        return price + max(0, free - _MAX_FREE_SIGNS_PER_TOKEN * price)

    def _price_text(self, text: str) -> int:
        """No text is cheaper than the same text as code, so passing it to `eval` never saves anything."""
        if text in self:
            return 1
        if len(text) > MAX_SCANNED_LENGTH:
            return compute_text_cost(text)
        price = 0
        for piece in _TEXT_PIECE.finditer(text):
            number, word, layout = piece.groups()
            if number:
                price += 1 + max(0, len(number.lstrip("0.").replace(".", "")) - MAX_FREE_DIGITS)
            elif word:
                parts = [word] if word in self else filter(None, _WORD_PART.split(word))
                price += sum(1 if part in self else compute_text_cost(part) for part in parts)
            elif not layout:
                price += compute_text_cost(piece[0])
        return max(1, price)


def _only_groups(before: Token, after: Token) -> bool:
    """Whether a parenthesis between these tokens is neither a call nor an empty tuple."""
    is_call = before.text in (")", "]") or (before.kind == "word" and not keyword.iskeyword(before.text))
    return not is_call and after.text != ")"


def _assign_markers(template: str) -> dict[str, str]:
    return {name: chr(FIRST_MARKER + at) for at, name in enumerate(list_parameters(template))}


def _count_excess(texts: Iterable[str], free_length: int) -> int:
    return sum(compute_text_cost(text[free_length:]) for text in texts)
