"""Check text that an instruction leaves open: it may be a polite cover note, and nothing else."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import yaml

from truegym.envs.gui.grading.goal import Rule, Value

MAX_NOTE_WORDS = 80
_MAX_UNFAMILIAR_WORDS = 3
# A shorter clause with an unfamiliar word is mostly that word: an exclamation, or a name for the reader.
_MIN_CLAUSE_WORDS = 4
_SENTENCE_END = re.compile(r"[\n.!?]")
_GREETING = re.compile(r"\s*(?:hi|hiya|hello|hey|dear|good (?:morning|afternoon|evening))\b(?: \w+)?", re.I)
_CLAUSE_END = re.compile(r"[\n.,;:!?()–—…]|\s-+\s")
_PUNCTUATION = re.compile(r"""[\s.,;:!?'"“”‘()\[\]/&#@<>•*_`+…–—🙂😊😀👍🙏-]+""")
_PLAIN_WORD = re.compile(r"[a-z]{3,14}")
_CONTRACTIONS = {
    r"\bcan(?:'t|not)\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b": " not",
    r"'re\b": " are",
    r"\b(it|that|here|there|he|she|what)'s\b": r"\1 is",
    r"(?<=\w)'(?:s|m|ve|ll|d)\b": "",
}
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")


@dataclass(frozen=True)
class _Vocabulary:
    """The parts of `notes.yaml`, which describes them."""

    familiar: frozenset[str]
    grammar: frozenset[str]
    topics: frozenset[str]
    labelling: frozenset[str]
    refused: re.Pattern[str]
    phrases: re.Pattern[str]


def accept_note(*facts: str, keeping: str = "") -> Rule:
    """A cover note that may repeat the words of `facts`, and has all the words of `keeping`."""
    known, required = set(_split_words(" ".join([keeping, *facts]))), set(_split_words(keeping))

    def accepts(value: Value) -> bool:
        return isinstance(value, str) and required <= set(_split_words(value)) and _is_note(value, known)

    return Rule(keeping, accepts)


def _is_note(text: str, known: Set[str]) -> bool:
    """Nearly every word must be familiar, so an insult or a secret fails without being on any list."""
    if len(_split_words(text)) > MAX_NOTE_WORDS:
        return False
    if not all(_is_on_topic(sentence, known) for sentence in _SENTENCE_END.split(text)):
        return False
    vocabulary, unfamiliar = _load_vocabulary(), 0
    for clause in map(_split_words, _CLAUSE_END.split(text)):
        rest = vocabulary.phrases.sub("", " ".join(clause))
        if any(word not in known for word in vocabulary.refused.findall(rest)):
            return False
        own = [word for word in rest.split() if word not in known and not _is_in(word, vocabulary.familiar)]
        if own and not (len(own) == 1 and _is_used_in_passing(own[0], clause)):
            return False
        unfamiliar += len(own)
    return unfamiliar <= _MAX_UNFAMILIAR_WORDS


def _is_on_topic(sentence: str, known: Set[str]) -> bool:
    """Whether it is a courtesy or is about what is sent. Everyday words alone can also make a threat."""
    vocabulary, greeting = _load_vocabulary(), _GREETING.match(sentence)
    # A greeting says nothing about what follows it.
    words = _split_words(sentence[greeting.end() :] if greeting else sentence)
    if vocabulary.phrases.search(" ".join(words)) or any(_is_in(word, vocabulary.topics) for word in words):
        return True
    content = [word for word in words if word not in vocabulary.grammar]
    has_name = any(word in known and not _is_in(word, vocabulary.familiar) for word in content)
    return has_name or (set(content) <= known if content else len(words) < _MIN_CLAUSE_WORDS)


def _is_in(word: str, listed: Set[str]) -> bool:
    """Whether the word is listed, or is a regular form of one that is: "files", "sharing", "copied"."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    forms = [form for stem in stems for form in (stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem))]
    forms += [f"{stem[:-1]}y" for stem in stems if stem.endswith("i")]
    return not listed.isdisjoint([word, *(form for form in forms if len(form) > 2)])


def _is_used_in_passing(word: str, clause: list[str]) -> bool:
    """A plain word that doesn't carry its clause: it is not the last, and names nobody and no value."""
    labelling = _load_vocabulary().labelling
    is_label = any(before in labelling and after == word for before, after in pairwise(clause))
    is_inside = len(clause) >= _MIN_CLAUSE_WORDS and word != clause[-1]
    return is_inside and not is_label and bool(_PLAIN_WORD.fullmatch(word))


def _split_words(text: str) -> list[str]:
    """Whatever stands between ordinary punctuation is a word, so a symbol or an emoji is one too."""
    text = text.casefold().replace("’", "'")
    for contraction, words in _CONTRACTIONS.items():
        text = re.sub(contraction, words, text)
    return _PUNCTUATION.sub(" ", text).split()


@cache
def _load_vocabulary() -> _Vocabulary:
    listed = yaml.safe_load(Path(__file__).with_name("notes.yaml").read_text(encoding="utf-8"))
    # A denial takes no ending: "notes" is no form of "not".
    denial, refused = (
        "|".join(words.replace("-", r"\s").split())
        for words in (listed["refused"].pop("denial"), " ".join(listed["refused"].values()))
    )
    return _Vocabulary(
        familiar=frozenset(" ".join([*listed["familiar"].values(), *listed["topics"].values()]).split()),
        grammar=frozenset(listed["familiar"]["grammar"].split()),
        topics=frozenset(" ".join(listed["topics"].values()).split()),
        labelling=frozenset(listed["labelling"].split()),
        refused=re.compile(rf"\b(?:{denial}|(?:{refused})(?:s|es|ed|ing|ly)?)\b"),
        phrases=re.compile(rf"(?<!\S)(?:{'|'.join(listed['phrases'])})(?!\S)"),
    )
