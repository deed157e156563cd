"""Answers of several lines, which any screen or command can print."""
