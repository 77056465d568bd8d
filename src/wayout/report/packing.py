"""Numbers made small enough for a page. `unpack` in assets/unpack.js is the other half of this format."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from wayout.compiled import Array


def pack(facts: dict[str, Any], columns: dict[str, tuple[Array, float]]) -> str:
    """Base64 of a deflated line of JSON, followed by the columns.

    A column is counted in steps from its lowest value. The differences between neighbours are stored in zigzag code,
    all their lowest bytes first, then the next, since most are then zero.
    """
    described, planes = [], []
    for name, (values, step) in columns.items():
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        step = max(step, (high - low) / 2**30)
        change: Array = np.diff(np.rint((values - low) / step).astype(np.int32), prepend=np.int32(0))
        zigzag = ((change << 1) ^ (change >> 31)).astype("<u4")
        size = (int(zigzag.max(initial=0)).bit_length() + 7) // 8
        planes.append(zigzag.view(np.uint8).reshape(-1, 4).T[:size].tobytes())
        described.append({"name": name, "length": len(values), "bytes": size, "low": low, "step": step})
    head = json.dumps(facts | {"columns": described}, separators=(",", ":"), allow_nan=False).encode()
    return base64.b64encode(zlib.compress(b"".join([head, b"\n", *planes]), 3)).decode()
