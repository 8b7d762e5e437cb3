"""Imported before pandas, this keeps Arrow out of the process that is forked.

Every fork would have to map its pages, and it gains nothing on small frames.
"""

import sys

sys.modules["pyarrow"] = None  # type: ignore[assignment]
