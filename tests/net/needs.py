"""A test that lacks something is skipped, except where everything must run."""

import os
import shutil

import pytest


def need(is_there, what):
    if not is_there:
        give_up = pytest.fail if os.environ.get("P2PLUDO_TEST_ALL") else pytest.skip
        give_up(f"needs {what}")


def need_programs(*names):
    for name in names:
        need(shutil.which(name), f"the program {name}")
