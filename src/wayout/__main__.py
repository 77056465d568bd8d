"""`python -m wayout`."""

from wayout.cli import main

main()
