"""Random numbers that depend only on the seed, their purpose, a group's name and a person's index in it."""

import hashlib

import numpy as np


def stream(seed: int, purpose: str, group: str) -> np.random.Generator:
    """The n-th number of this stream belongs to the n-th person, so variants of a scenario share their luck."""
    label = hashlib.sha256(f"{purpose}\0{group}".encode()).digest()
    return np.random.Generator(np.random.PCG64([seed, int.from_bytes(label[:16])]))
