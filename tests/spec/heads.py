"""What a log of version 3 allowed at one of its heads."""

from dataclasses import dataclass

from tests.spec.draws import Draw


@dataclass(frozen=True)
class Head:
    epoch: int
    length: int
    present: list
    draw: Draw | None
    decider: bytes | None
    moves: list
    may_pass: bool

    def allows(self, statement):
        """Whether a deal, a confirmation, a reveal or a decision is legal here."""
        author, fields, draw = statement.author, statement.fields, self.draw
        match statement.kind:
            case "deal":
                return bool(draw) and draw.allows(statement)
            case "confirmation":
                return self.may_open(author) and fields == [self.length]
            case "reveal":
                value, box_secret = fields
                return (
                    self.may_open(author)
                    and draw.is_value_of(author, value)
                    and draw.is_box_secret_of(author, box_secret)
                )
            case "move":
                return author == self.decider and tuple(fields) in self.moves
            case "pass":
                return author == self.decider and self.may_pass
        return False

    def may_open(self, key):
        """Whether this player may confirm and reveal."""
        return bool(self.draw) and self.draw.is_dealt and key in self.present
