"""One seed makes a table, and a storm of faults for it. When that is over, the game must finish."""

import random
from dataclasses import replace
from functools import partial

from p2pludo.protocol import commands, events
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Handover, Seal, Share
from p2pludo.protocol.wire.messages import Said
from p2pludo.rules import Rules
from p2pludo.rules.options import BASIC_OPTIONS, OPTIONS, values_of
from tests.simulation import cheats, forgers, stallers
from tests.simulation.calm import Calm, has_left
from tests.simulation.shortcuts import cheap_signatures, shortcuts
from tests.simulation.starts import colliding
from tests.simulation.world import Crash, World, says

STORM = 40  # seconds
RASH = 0.04  # the part of the storms in which someone goes on unwitnessed without need


def weather(seed):
    """Raises an AssertionError, with the seed and a transcript, if a promise does not hold."""
    with shortcuts(colliding(seed)), cheap_signatures():
        storm = Storm(seed)
        try:
            storm.rage()
            storm.subside()
        except AssertionError:
            raise
        except Exception as error:
            raise AssertionError(f"{storm.world.report()}\nthe code raised {error!r}") from error
    return storm


def _with_further_options(rules, seats, seed):
    """They have dice of their own, so that the other storms' seeds keep their meaning."""
    rng = random.Random(f"options {seed}")
    options = {option: rng.choice(values_of(option)) for option in OPTIONS[len(BASIC_OPTIONS) :]}
    options["teams"] = seats in (4, 6) and rng.random() < 0.7
    return rules.changed(**options | ({"board": "classic"} if seats > 4 else {}))


class Storm:
    def __init__(self, seed):
        self.rng = rng = random.Random(f"storm {seed}")
        players = rng.choice([2, 3, 3, 3, 4, 4, 5, 5, 6])
        bots = ["normal"] * (players < 6 and rng.random() < 0.4)
        rules = Rules(
            play_on=rng.random() < 0.3,
            capture=rng.choice(["optional", "must", "penalty", "penalty"]),
            dice=rng.choice(["uniform", "balanced"]),
            two_colours=players + len(bots) == 2 and rng.random() < 0.3,
        )
        version = 1 if seed % 3 == 2 else 2
        if version == 2 and seed % 5 < 2:
            rules = _with_further_options(rules, players + len(bots), seed)
        settings = Settings(rules, timer=rng.choice([0, 15]), auto_move=rng.random() < 0.7)
        pace, attended = rng.choice([0.3, 1.0, 2.0]), seed % 7 < 2
        self.world = World(players, seed, settings, bots, pace=pace, attended=attended)
        self.world.begin(version)
        if seed % 4 == 3:
            self.world.relay_all_links()
        self.forced = False  # whether a person has been told to go on unwitnessed
        self.lost_journal = self.kicking = False
        self.raging = True
        self.cheat = None
        if rng.random() < 0.3:
            self.cheat = rng.choice(self.world.peers)
            trick = rng.choice(rng.choice([cheats.ALL, forgers.ALL, stallers.ALL]))
            self.world.note(f"{self.cheat} will cheat: {getattr(trick, '__name__', trick)}")
            self.world.after(rng.uniform(0, 10), lambda: trick(self.world, self.cheat))
            self.cheat.honest = False

    def rage(self):
        world, rng = self.world, self.rng
        slowest = rng.choice([0.05, 0.3, 1.5])
        world.delay = lambda: rng.uniform(0.001, slowest)
        world.repeats = rng.choice([0, 0.1])
        for peer in world:
            peer.drift = rng.uniform(1, 1.04)
            peer.thinks = lambda: rng.choice([0.1, 0.5, 0.5, 2, 2, 16])
        faults = [
            *[self.partition, self.crash, self.crash_in_a_change] * 3,
            *[self.one_way, self.lose_link, self.freeze, self.quit, self.heal] * 2,
            *[self.blackout, self.lose_journal, self.lose_messages],
            *[self.resign, self.kick, self.kick, self.pause, self.take_over],
        ]
        for _ in range(rng.randint(1, 9)):
            world.after(
                rng.uniform(0, STORM),
                lambda: self.raging and rng.choice(faults)(rng.choice(world.peers)),
            )
        if rng.random() < RASH:
            world.after(rng.uniform(0, STORM / 2), lambda: self.raging and self.go_on_alone())
        if rng.random() < 0.5:
            self.cut_off_at_a_capture()
        if rng.random() < 0.35:
            self.drop_out_of_rolls(rng.choice(world.peers))
        if rng.random() < 0.2:
            self.crash_at_the_end(rng.choice(world.peers))
        if world.seed % 7 < 2:
            self.wait_and_skip(random.Random(f"people {world.seed}"))
        world.run(STORM + rng.uniform(0, 15), until=lambda: all(peer.finished for peer in world))

    def wait_and_skip(self, rng):
        """What people at terminals type besides. Most of it is refused, as being out of season."""
        for command in [commands.Wait(), commands.Skip()] * 4 + [commands.Auto("easy")]:
            typing = partial(rng.choice(self.world.peers).do, command)
            self.world.after(rng.uniform(0, STORM), lambda do=typing: self.raging and do())

    def subside(self):
        """The faults stop. Perhaps one peer never returns: a majority needs nobody else."""
        world, rng = self.world, self.rng
        self.raging = False
        world.heal()
        world.delay, world.repeats = lambda: 0.02, 0
        gone = rng.choice(world.peers) if self._can_spare_one() and rng.random() < 0.3 else None
        for peer in world:
            peer.fuse, peer.thinks = None, lambda: 0.1
            peer.preferences = replace(
                peer.preferences, pace=0
            )  # the calm is costly to sit through
            peer.start()
            if peer.node:
                peer.node.context.preferences = peer.preferences
            if peer.table and peer.pauses.own:
                peer.do(commands.Continue())
        if gone:
            gone.crash()
        self.calm = Calm(world, self.cheat, gone, self.forced).finish()
        self.forced = self.calm.forced

    def _can_spare_one(self):
        peers = self.world.peers
        shrinks = self.forced or any(
            has_left(peer) or peer.saw(events.KickWanted) for peer in peers
        )
        kicked = any(peer.saw(events.Removed) for peer in peers)
        return len(peers) > (4 if self.cheat else 2) and not (
            shrinks or kicked or self.kicking or self.lost_journal
        )

    # The faults. Each hits one peer first.

    def partition(self, peer):
        side = [other for other in self.world if other is peer or self.rng.random() < 0.3]
        self.world.partition(side, [other for other in self.world if other not in side])

    def one_way(self, peer):
        pairs = [
            (peer, other)[:: self.rng.choice([1, -1])] for other in self.world if other is not peer
        ]
        self.world.note(f"nothing passes {pairs}")
        self.world.blocked.update(pairs)

    def lose_link(self, peer):
        other = self.rng.choice([other for other in self.world if other is not peer])
        self.world.disconnect(peer, other, noticed=self.rng.random() < 0.5)

    def lose_messages(self, peer):
        rng = self.rng
        self.world.note("messages get lost")
        self.world.loses = lambda sender, receiver, message: rng.random() < 0.3

    def heal(self, peer):
        self.world.heal()

    def freeze(self, peer):
        peer.frozen_until = self.world.now + self.rng.uniform(1, 20)
        self.world.note(f"{peer} freezes until {peer.frozen_until:.1f}")

    def crash(self, peer):
        peer.fuse = self.rng.randint(0, 30)
        self.world.after(self.rng.uniform(2, 25), peer.start)

    def crash_in_a_change(self, peer):
        """Cut one peer off, and crash another soon after it hands over."""
        self.world.isolate(peer)
        victim, rng, world = self.rng.choice(self.world.peers), self.rng, self.world
        honest_send = victim.tamper

        def send(to, message):
            if self.raging and victim.fuse is None and says(message, Handover):
                victim.tamper, victim.fuse = honest_send, rng.randint(0, 25)
                world.after(rng.uniform(1, 20), victim.start)
            return honest_send(to, message)

        victim.tamper = send

    def crash_at_the_end(self, peer):
        """Its seal is saved but not sent. Most games end after the storm, so this one waits."""
        honest_send = peer.tamper

        def send(to, message):
            if not says(message, Seal, peer):
                return honest_send(to, message)
            peer.tamper = honest_send
            self.world.after(self.rng.uniform(1, 20), peer.start)
            raise Crash

        peer.tamper = send

    def drop_out_of_rolls(self, peer):
        """Whenever one seat is to roll, it says goodbye without its share, and soon returns.

        Each time it is the same seat, so that the rules for a second and a third miss come up.
        The storm is often too short for that, so this goes on after it.
        """
        seats = peer.state.charter.seats
        others = [seat for seat in seats if seat.key != peer.key]
        target = self.rng.choice([*seats, *others, *[seat for seat in seats if seat.bot] * 3])
        honest_send, withheld = peer.tamper, []

        def send(to, message):
            state = says(message, Share, peer) and peer.table and peer.state
            is_due = state and state.seat == target and not state.roll_off
            if not is_due or message in withheld or len(withheld) == 3:
                return honest_send(to, message)
            withheld.append(message)
            goodbye = replace(peer.table.gossip.pulse_of(peer.key), gone=True)
            goodbye = peer.table.gossip.sign(
                replace(goodbye, serial=peer.table.gossip.next_serial()), peer.state.epoch
            )
            for other in self.world:
                self.world.send(peer, other, Said(goodbye))
            self.world.after(0.5, lambda: return_once_away(self.world.now + 8))
            raise Crash

        def return_once_away(latest):
            """Any sooner, and the share in its journal would still get into the roll."""
            tables = [other.state.seating for other in self.world if other.table]
            if self.world.now > latest or any(peer.key not in table.present for table in tables):
                peer.start()
            else:
                self.world.after(0.2, lambda: return_once_away(latest))

        peer.tamper = send

    def blackout(self, peer):
        for other in self.world:
            other.crash()
            self.world.after(self.rng.uniform(1, 20), other.start)

    def lose_journal(self, peer):
        """At most one does, and only where nobody cheats: the others must stand in for it."""
        if not self.lost_journal and not self.cheat:
            self.lost_journal = True
            peer.crash()
            peer.lose_journal(and_log=self.world.rng.random() < 0.5)
            self.world.after(self.rng.uniform(1, 15), peer.start)

    def quit(self, peer):
        peer.do(commands.Quit())
        peer.crash(cleanly=True)
        self.world.after(self.rng.uniform(1, 25), peer.start)

    def resign(self, peer):
        peer.do(commands.Resign())
        if self.rng.random() < 0.5:
            self.quit(peer)

    def kick(self, peer):
        self.kicking = True
        kick = commands.Kick(peer.name, to_bot=self.rng.random() < 0.5)
        for other in self.world:
            if other is not peer and self.rng.random() < 0.7:
                other.do(kick)

    def pause(self, peer):
        peer.do(commands.Pause())
        self.world.after(self.rng.uniform(1, 20), lambda: peer.do(commands.Continue()))

    def take_over(self, peer, unwitnessed=False):
        """Its person is cut off, asks for the host's role, and answers the question."""
        self.world.isolate(peer)
        self.world.after(11, lambda: peer.do(commands.Takeover()))
        self.world.after(12, lambda: peer.do(commands.Answer(yes=unwitnessed)))

    def go_on_alone(self):
        self.forced = True
        self.take_over(self.rng.choice(self.world.peers), unwitnessed=True)

    def cut_off_at_a_capture(self):
        """Wait for a player who can capture, and cut them off before they move.

        Chance alone seldom hits that moment. The others then change the table in the middle of a
        decision, while the player may make a move that must be taken back.
        """
        for peer in self.world:
            if peer.table and peer.state.seat.key == peer.key:
                game = peer.state.game
                if any(map(game.victim, game.moves)):
                    self.world.isolate(peer)
                    return
        self.world.after(0.1, lambda: self.raging and self.cut_off_at_a_capture())
