"""Logs, journals, keys and settings: the only code that touches the disk."""
