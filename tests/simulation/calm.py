"""A table on a sound network, whose people want to go on and do what their screens offer."""

from p2pludo.protocol import commands, events
from p2pludo.protocol.wire.claims import Leave
from tests.simulation.promises import Promise
from tests.simulation.world import says

LONGEST = 2400  # seconds in which the game must finish
TRAP = 360  # as the promise has it
GLANCE = 10  # how often the people look at their screens
PATIENCE = 20  # how long they leave a notice there before they act on it


def has_left(peer):
    return any(says(record, Leave) for record in peer.synced)


class Calm:
    """`gone` never comes back. `forced` says whether anyone was told to go on unwitnessed."""

    def __init__(self, world, cheats=(), gone=None, forced=False):
        self.world, self.cheats, self.gone, self.forced = world, cheats, gone, forced
        self.staying = [peer for peer in world if peer.honest and peer is not gone]
        self.longest_standstill = 0.0
        self._moved = {}  # for each peer: where its game stands, and since when

    def finish(self):
        world, promises = self.world, self.world.promises
        for _ in range(LONGEST // GLANCE):
            if world.run(GLANCE, until=self._has_ended):
                break
            for peer in self.staying:
                if peer.table and not peer.finished and peer.signer.is_member:
                    self._glance(peer)
            # One who pauses for ever can be overruled, but not two. A pair has reformed by now.
            for cheat in self.cheats if len(self.cheats) > 1 else ():
                if cheat.table and cheat.pauses.own:
                    cheat.do(commands.Continue())
        promises.hold(Promise.NO_PEER_IS_NEEDED, self._has_ended(), "the game does not finish")
        finished = [peer for peer in self.staying if peer.finished]
        if witnessed := [peer for peer in finished if not peer.state.unwitnessed]:
            world.finish(*witnessed)
        promises.at_end(finished)
        promises.hold(
            Promise.ONE_HISTORY, self.forced or witnessed == finished, "a result is unwitnessed"
        )
        return self

    def _has_ended(self):
        return all(peer.finished or self._is_left_behind(peer) for peer in self.staying)

    def _is_left_behind(self, peer):
        """Someone who is not at the table only looks on, and may see no end."""
        if peer.charter is None:  # a latecomer, who may have come after the game
            return True
        if not peer.table or peer.signer.is_member:
            return False
        all_left = not any(other.table and other.signer.is_member for other in self.world)
        return self.forced or self.cheats or all_left

    def _glance(self, peer):
        view = peer.table.view()
        standstill = self._standstill(peer, view)
        # A standstill is first seen up to a glance late, so the limit is a glance earlier.
        self.world.promises.hold(
            Promise.NO_TRAP,
            standstill < TRAP - GLANCE or self._names_a_cause(peer, view.waiting),
            f"{peer} has waited for six minutes, and is told of {view.waiting}",
        )
        if view.choice:
            peer.do(commands.Pick(1) if view.choice.game.moves else commands.Roll())
        if view.paused:
            peer.do(commands.Continue())
        if standstill >= PATIENCE:
            self._remove_those_in_the_way(peer, view)

    def _standstill(self, peer, view):
        """A change is no progress, unless it removes someone."""
        where = view.state.moment, peer.state.seating.members
        if self._moved.get(peer, (None,))[0] != where:
            self._moved[peer] = where, self.world.now
        seconds = self.world.now - self._moved[peer][1]
        self.longest_standstill = max(self.longest_standstill, seconds)
        return seconds

    def _names_a_cause(self, peer, names):
        """After an unwitnessed change, honest players too are out of each other's reach."""
        causes = {other.name for other in self.world if other not in self.staying or self.forced}
        return causes & set(names)

    def _remove_those_in_the_way(self, peer, view):
        for other in filter(None, (self.gone, *self.cheats)):
            is_in_the_way = other.name in view.waiting or peer.saw(events.Away, player=other.name)
            if other.key in view.state.seating.members and is_in_the_way:
                peer.do(commands.Kick(other.name))
        if view.waiting and (self.forced or self._must_go_on_unwitnessed(peer)):
            self.forced = True
            peer.do(commands.Takeover())
            for name in view.waiting:
                peer.do(commands.Kick(name))
            peer.do(commands.Answer(yes=True))

    def _must_go_on_unwitnessed(self, peer):
        """The limits that `protocol.md` names: too few are left, or a cheat has split the table."""
        is_split = self.cheats and peer.saw(events.Forked)
        return self._has_no_majority() or self._lacks_a_leaver(peer) or is_split

    def _lacks_a_leaver(self, peer):
        """Whether too few remember, and a leave that would make up for it cannot count yet."""
        members = [other for other in self.staying if other.table and other.signer.is_member]
        remembering = sum(not other.signer.forgets for other in members)
        leaves = [r.statement for other in self.world for r in other.synced if says(r, Leave)]
        return 2 * remembering < len(peer.state.seating.counted) and any(
            peer.state.dealt or leave.epoch > peer.state.epoch for leave in leaves
        )

    def _has_no_majority(self):
        """Whether the honest players who have not left may be too few."""
        remaining = {
            peer.key
            for peer in self.staying
            if (peer.signer.is_member if peer.table else not has_left(peer))
        }
        # A latecomer counts only in some logs, and until they are settled a majority needs both.
        charters = [
            entry.state.charter
            for peer in self.staying
            if peer.table
            for entry in (peer.table.ledger.entries[0], peer.table.ledger.entries[-1])
        ]
        return any(2 * len(remaining & set(each.keys)) <= len(each.keys) for each in charters)
