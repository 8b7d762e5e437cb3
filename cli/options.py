"""Options that several commands take."""

from typing import Annotated

from typer import Option

Encoding = Annotated[
    str | None, Option(help="The encoding of your files, such as cp1250. Default: detected from their bytes.")
]
