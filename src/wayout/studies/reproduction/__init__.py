"""Repeating the experiments of a published study, and setting our figures beside theirs."""
