"""Fill a skill's template with its parameters."""

import re
from collections.abc import Mapping

from truegym.core.errors import Refusal

MAX_CODE_LENGTH = 256 * 1024

# One, two or three pairs of braces around a plain name. They mean the same as in `str.format`.
_FIELD = re.compile(r"\{\{\{([^\W\d]\w*)\}\}\}|\{\{([^\W\d]\w*)\}\}|\{([^\W\d]\w*)\}")


def list_parameters(template: str) -> list[str]:
    names = (braced or plain for braced, _, plain in _FIELD.findall(template))
    return [name for name in dict.fromkeys(names) if name]


def fill(template: str, params: Mapping[str, object]) -> str:
    """Replace each `{name}`. `{{name}}` gives `{name}`, and all other braces stay as they are."""
    if missing := [name for name in list_parameters(template) if name not in params]:
        raise Refusal(f"missing parameter: {', '.join(missing[:20])}")
    texts = {name: str(value) for name, value in params.items()}
    length = len(template)

    def replace(field: re.Match[str]) -> str:
        nonlocal length
        braced, escaped, plain = field.groups()
        text = texts[plain] if plain else "{" + (escaped or texts[braced]) + "}"
        length += len(text) - len(field[0])
        if length > MAX_CODE_LENGTH:
            raise Refusal(f"the filled template is longer than {MAX_CODE_LENGTH} characters")
        return text

    return _FIELD.sub(replace, template)
