"""A project: named files, each YAML or plain text, as an immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from truegym.envs.config.yaml_text.dialects import Dialect
from truegym.envs.config.yaml_text.document import Document, parse

# The new text of each file that changes or is created. None deletes the file.
Changes = Mapping[str, str | None]


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def _parse_values(text: str, dialect: Dialect) -> Document:
    """Nodes that are kept cost the garbage collector much of a reset, and only tags and errors need them."""
    document = parse(text, dialect)
    needs_nodes = document.duplicates or document.aliased or "!" in text
    return document if needs_nodes else replace(document, outline=parse("", dialect).outline)


@dataclass(frozen=True, slots=True)
class Project:
    dialect: Dialect
    # Every file, in the order in which they are shown.
    texts: Mapping[str, str]
    # The YAML files among them. Their values are shared, so they must never be modified.
    # They may lack their nodes: to edit one, use `open`.
    documents: Mapping[str, Document]

    @classmethod
    def read(cls, dialect: Dialect, texts: Mapping[str, str]) -> Self:
        return cls(dialect, {}, {}).apply(texts)

    def apply(self, changes: Changes) -> Self:
        """Only the files that differ are parsed again."""
        texts, documents = dict(self.texts), dict(self.documents)
        for name, text in changes.items():
            if text is None:
                texts.pop(name, None)
                documents.pop(name, None)
            elif text != texts.get(name):
                texts[name] = text
                if is_yaml(name):
                    documents[name] = _parse_values(text, self.dialect)
        return replace(self, texts=texts, documents=documents)

    def open(self, name: str) -> Document:
        """A YAML file with the positions of its nodes."""
        return parse(self.texts[name], self.dialect)

    def with_document(self, name: str, document: Document) -> Self:
        texts, documents = {**self.texts, name: document.text}, {**self.documents, name: document}
        return replace(self, texts=texts, documents=documents)

    def find_syntax_errors(self) -> list[str]:
        errors = []
        for name, document in self.documents.items():
            if problem := document.problem:
                errors.append(f"{name} (line {problem.line}): not YAML: {problem.message}")
            for path in document.duplicates[:1]:
                errors.append(f"{name} (line {document.find_line(path)}): {path[-1]!r:.60} is given twice")
        return errors
