"""Where a die's faces come from: all six every time, or a bag of twelve that runs empty."""

from typing import NamedTuple

from p2pludo.rules.options import Rules

FACES = (1, 2, 3, 4, 5, 6)
_TWELVE = tuple(sorted(FACES * 2))


class Bag(NamedTuple):
    """One colour's faces, in order. Whoever rolls picks an index into them at random."""

    faces: tuple[int, ...] = FACES
    balanced: bool = False

    @staticmethod
    def full(rules: Rules) -> "Bag":
        return Bag(_TWELVE, balanced=True) if rules.dice == "balanced" else Bag()

    def draw(self, index: int) -> tuple[int, "Bag"]:
        """The face at `index`, and the bag for the next roll."""
        if not self.balanced:
            return self.faces[index], self
        rest = self.faces[:index] + self.faces[index + 1 :]
        return self.faces[index], Bag(rest or _TWELVE, balanced=True)
