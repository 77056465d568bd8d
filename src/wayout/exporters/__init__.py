"""Scenarios and results in other people's formats."""
