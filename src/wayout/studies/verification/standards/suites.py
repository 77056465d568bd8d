"""Which test of which standard is which function."""

from wayout.studies.verification.cases import Case, Suite
from wayout.studies.verification.standards import walking

SUITES = [
    Suite("imo", "IMO", "", "IMO MSC.1/Circ.1533.", [Case("imo-1", "Speed in a corridor", walking.corridor, True)])
]
