"""How a hash becomes a die, in every version."""

from tests.spec.encoding import digest


def face(block, faces):
    while True:
        for byte in block:
            if byte < 256 - 256 % len(faces):
                return faces[byte % len(faces)]
        block = digest("die", block)
