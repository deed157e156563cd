"""Checks that p2pludo installs from wheels alone, on each system and each Python that it declares.

pip takes the newest version that is allowed, and builds it if it has no wheel. So it is not enough
that some version has one: the newest must.
"""

import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
SYSTEMS = {
    "Windows, x64": "x86_64-pc-windows-msvc",
    "Windows, ARM": "aarch64-pc-windows-msvc",
    "Windows, 32 bits": "i686-pc-windows-msvc",
    "macOS, Intel": "x86_64-apple-darwin",
    "macOS, ARM": "aarch64-apple-darwin",
    "Linux, x86-64": "x86_64-unknown-linux-gnu",
    "Linux, ARM": "aarch64-unknown-linux-gnu",
    "Alpine, x86-64": "x86_64-unknown-linux-musl",
    "Alpine, ARM": "aarch64-unknown-linux-musl",
}
KNOWN_GAPS = {("macOS, Intel", "3.15"): ["zeroconf"]}
"""No version of these has a wheel there. docs/testing.md names them."""


def without_a_wheel(platform: str, python: str) -> list[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-header", "--no-annotate"]
    command += ["--quiet", "--python-platform", platform, "--python-version", python]
    newest = subprocess.check_output([*command, PROJECT], text=True).split()

    def have_wheels(*pins: str) -> bool:
        strict = [*command, "--no-deps", "--only-binary", ":all:", "-"]
        done = subprocess.run(strict, input="\n".join(pins), capture_output=True, text=True)
        return done.returncode == 0

    lacking = [] if have_wheels(*newest) else [pin for pin in newest if not have_wheels(pin)]
    return [pin.partition("==")[0] for pin in lacking]


def main() -> None:
    pythons = re.findall(r"Python :: (3\.\d+)", PROJECT.read_text("utf-8"))
    gaps = {}
    for system, platform in SYSTEMS.items():
        for python in pythons:
            if lacking := without_a_wheel(platform, python):
                gaps[system, python] = lacking
            print(f"{system:18} {python:5}", "no wheel: " + ", ".join(lacking) if lacking else "ok")
    if gaps != KNOWN_GAPS:
        sys.exit("These are not the known gaps. Change pyproject.toml, or the list and its page.")


if __name__ == "__main__":
    main()
