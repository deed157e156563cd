"""This player's part in a draw: it deals, confirms, and reveals. `log.draws` has the idea."""

from p2pludo.protocol.log.draws import Draw
from p2pludo.protocol.log.ledger import Ledger
from p2pludo.protocol.table.play.cheat_reports import CheatReports
from p2pludo.protocol.table.play.log_builder import LogBuilder
from p2pludo.protocol.table.play.signer import Signer
from p2pludo.protocol.wire.claims import Confirmation, Deal, Reveal
from p2pludo.protocol.wire.crypto import Key


class Dealing:
    def __init__(
        self, me: Key, ledger: Ledger, builder: LogBuilder, signer: Signer, reports: CheatReports
    ) -> None:
        self._me = me
        self._ledger = ledger
        self._builder = builder
        self._signer = signer
        self._reports = reports

    def act(self, may_deal: bool) -> bool:
        """Sign this player's next statement for the open draw, if it is due. True if it signed."""
        draw = self._ledger.state.draw
        if draw is None or not self._signer.may_play:
            return False
        if not draw.is_dealt:
            return may_deal and self._deal(draw)
        return self._confirm() or self._reveal(draw)

    def _deal(self, draw: Draw) -> bool:
        if self._signer.has_signed(Deal) or self._me not in self._builder.next_to_deal():
            return False
        commitment = self._signer.commitment(self._ledger.state.epoch, draw.number)
        self._signer.sign(Deal(draw.boxes(self._me, self._secrets(draw)), commitment))
        return True

    def _confirm(self) -> bool:
        if self._signer.has_signed(Confirmation):
            return False
        self._signer.sign(Confirmation(self._ledger.state.length))
        return True

    def _reveal(self, draw: Draw) -> bool:
        """Reveal only once everyone present has promised that these deals stay in the log.

        A cheat may know the dice from this one reveal. If another honest player still lacked the
        deals, the cheat could join them in a change that begins the draw again.
        """
        if self._signer.has_signed(Reveal) or not self._all_have_confirmed():
            return False
        self._reports.rely_on(self._builder.held(Confirmation).values())
        self._signer.sign(self._secrets(draw))
        return True

    def _all_have_confirmed(self) -> bool:
        return tuple(self._builder.held(Confirmation)) == self._ledger.state.seating.present

    def _secrets(self, draw: Draw) -> Reveal:
        committed = draw.commitments[self._me]
        return self._signer.secrets(committed.epoch, committed.draw)
