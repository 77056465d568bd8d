"""The vector type gives in kernels what NumPy gives in plain Python."""

import numba
import numpy as np
import pytest

from wayout.lanes import (
    first_lanes,
    greater,
    least,
    lesser,
    load,
    magnitude,
    root,
    spread,
    total,
    where,
)


def mixed(table, column, count):
    a, b = load(table, 0, column), load(table, 1, column)
    chosen = first_lanes(count) & ~(a > b) & (b >= -0.5) & (a < 0.7)
    values = where(chosen, root(magnitude(a)) / (2.0 + b) - 0.5 * a, lesser(greater(b, -0.2), a) + spread(1.0))
    return total(values), least(values), total(where(chosen, 1.0, 0.0))


def test_compiled_lanes_match_numpy():
    table, compiled = np.random.default_rng(1).uniform(-1, 1, (2, 40)).astype(np.float32), numba.njit(mixed)
    for column in range(20):
        assert compiled(table, column, column) == pytest.approx(mixed(table, column, column), abs=1e-5)
