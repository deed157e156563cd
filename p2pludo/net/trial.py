"""A code or relays that were typed for `resume` replace the saved ones only once they have worked.

Otherwise one slip of the fingers would lock a player out of their game.
"""

from collections.abc import Collection
from dataclasses import replace

import trio

from p2pludo.net.handshake import WrongCode
from p2pludo.net.mesh import Mesh
from p2pludo.protocol.wire.crypto import Key
from p2pludo.store.bookmarks import Whereabouts

_OTHER_ANSWERS = 3.0  # seconds; a stranger's table may have taken over one player's old address


class Trial:
    def __init__(self, mesh: Mesh, saved: Whereabouts) -> None:
        self._mesh = mesh
        self._saved = saved
        self._has_code_worked = False
        self._have_relays_worked = not saved.relays  # then there are none to be lost

    def note_links(self, players: Collection[Key]) -> None:
        mesh = self._mesh
        linked = [key for key in players if key in mesh.connections]
        self._has_code_worked |= bool(linked)
        self._have_relays_worked |= any(map(mesh.is_relayed, linked))

    def check(self) -> None:
        """Raises `WrongCode` once the table has refused a typed code."""
        mesh = self._mesh
        is_in_doubt = mesh.code != self._saved.code and not self._has_code_worked
        if is_in_doubt and trio.current_time() > mesh.code_refused_at + _OTHER_ANSWERS:
            raise WrongCode("The code is wrong. Ask a player for it, or resume without --code.")

    def to_save(self, in_use: Whereabouts) -> Whereabouts:
        """Relays need a code, so none are saved beside a code that is still in doubt."""
        saved = self._saved
        if not self._has_code_worked and (in_use.code != saved.code or saved.is_lost):
            return replace(in_use, code=saved.code, relays=saved.relays, is_lost=saved.is_lost)
        return in_use if self._have_relays_worked else replace(in_use, relays=saved.relays)
