"""From numbers in arrays to names in tables."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from wayout.compiled import Array


def labels(names: Sequence[str], index: Array) -> Any:
    """The name for each index; missing where it is -1."""
    return pd.Series(names, dtype=str).array.take(index, allow_fill=True)
