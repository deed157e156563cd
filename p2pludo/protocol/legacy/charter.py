"""The charter of an older game, read into the form that the screens and the saved games know."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

from p2pludo.protocol.wire import rule_records
from p2pludo.protocol.wire.charter import (
    Charter,
    Commitment,
    PerSeat,
    Player,
    Seats,
    Settings,
    SignedCharter,
)
from p2pludo.protocol.wire.codec import building, fields_reader, reader, unpack
from p2pludo.protocol.wire.crypto import NO_HASH, Hash, Key
from p2pludo.rules import Rules


@dataclass(frozen=True, slots=True)
class FixedRules:
    """The rules as version 1 writes them: exactly these options, in this order."""

    start_out: bool
    must_enter: bool
    clear_start: bool
    capture: Literal["optional", "must", "penalty"]
    capture_bonus: bool
    safe_starts: bool
    three_tries: bool
    goal_jump: bool
    play_on: bool
    two_colours: bool
    dice: Literal["uniform", "balanced"]


@dataclass(frozen=True, slots=True)
class _Player:
    key: Key
    nonce: Hash
    commitment: Hash


_read_body = fields_reader(int, int, tuple, Key, Seats, Annotated[tuple[_Player, ...], PerSeat])


class OlderCharter(SignedCharter):
    __slots__ = ()

    @property
    def terms(self) -> Charter:
        version, bots, settings, host, seats, players = _read_body(unpack(self.body))
        read_rules = _fixed_rules if version == 1 else rule_records.read
        read_settings = building(
            lambda rules, *rest: Settings(read_rules(rules), *rest),
            fields_reader(tuple, int, bool, bool),
        )
        boxless = tuple(Player(p.key, p.nonce, Commitment(p.commitment, NO_HASH)) for p in players)
        return Charter(version, bots, read_settings(settings), host, seats, boxless)

    def open(self) -> Charter:
        charter = self.terms
        charter.check_seats()
        self.check_signatures(charter)
        return charter


def _fixed_rules(raw: tuple[object, ...]) -> Rules:
    return Rules(**asdict(reader(FixedRules)(raw)))
