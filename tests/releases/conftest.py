import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.net.needs import need, need_programs

ROOT = Path(__file__).parents[2]
RELEASES = {"58b31cb": 1, "4ca8962": 2}  # each with the protocol that it plays


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def protocol(release):
    return RELEASES[release]


@pytest.fixture(scope="session")
def unpacked(release, tmp_path_factory):
    """A folder with the package as it was released, from this repository's history."""
    need_programs("git")
    command = ["git", "archive", release, "p2pludo"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    need(archive.returncode == 0, "a clone with the history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(files.extractfile(member).read())
    return folder


@pytest.fixture(scope="session")
def old(unpacked):
    """The command that runs that release."""
    script = (
        f"import sys; sys.path.insert(0, {str(unpacked)!r}); import p2pludo.cli.main as cli; "
        "assert cli.__file__.startswith(sys.path[0]); sys.exit(cli.main())"
    )
    return [sys.executable, "-c", script]
