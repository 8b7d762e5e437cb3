"""Keep Arrow out of the process that is forked. Import this before pandas.

Every fork would have to map Arrow's pages, and Arrow is no faster on small frames.
"""

import sys

sys.modules["pyarrow"] = None  # type: ignore[assignment]
