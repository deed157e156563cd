"""One seed makes a table, and a storm of faults for it. When that is over, the game must finish."""

import random
from dataclasses import replace
from functools import partial

from p2pludo.protocol import commands, events
from p2pludo.protocol.wire.charter import Settings
from p2pludo.protocol.wire.claims import Confirmation, Deal, Handover, Reveal, Seal
from p2pludo.rules import Rules
from p2pludo.rules.options import BASIC_OPTIONS, OPTIONS, values_of
from tests.simulation import cheats, forgers, gangs, stallers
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
        self.has_motions = seed % 11 < 4
        bots = ["normal"] * (players < 6 and (rng.random() < 0.4 or self.has_motions))
        rules = Rules(
            play_on=rng.random() < 0.3,
            capture=rng.choice(["optional", "must", "penalty", "penalty"]),
            dice=rng.choice(["uniform", "balanced"]),
            two_colours=players + len(bots) == 2 and rng.random() < 0.3,
        )
        if seed % 5 < 2:
            rules = _with_further_options(rules, players + len(bots), seed)
        settings = Settings(rules, timer=rng.choice([0, 15]), auto_move=rng.random() < 0.7)
        pace, attended = rng.choice([0.3, 1.0, 2.0]), seed % 7 < 2
        self.world = World(players, seed, settings, bots, pace=pace, attended=attended)
        for peer in self.world if seed % 3 == 2 else ():  # each has habits of its own
            habits = {"pace": rng.choice([0, 0.3, 2.0]), "manual_roll": rng.random() < 0.4}
            peer.node.context.preferences = peer.preferences = replace(peer.preferences, **habits)
        self.world.begin()
        if seed % 4 == 3:
            self.world.relay_all_links()
        self.forced = False  # whether a person has been told to go on unwitnessed
        self.lost_journal = self.kicking = False
        self.raging = True
        self.cheats, self.trick = [], None
        self.reform = False  # the cheats give up when the storm does
        if rng.random() < 0.45:
            self._recruit_cheats()

    def _recruit_cheats(self):
        """One cheat, or a pair with one trick. At a table of three, a pair is a majority."""
        world, rng, size = self.world, self.rng, len(self.world.peers)
        self.cheats = rng.sample(world.peers, 2 if size > 2 and rng.random() < 0.35 else 1)
        is_majority = 2 * len(self.cheats) > size
        if is_majority or (size > 2 and rng.random() < 0.35):
            self.trick = rng.choice(gangs.OF_A_MAJORITY if is_majority else gangs.OF_A_MINORITY)
            self.reform, begin = True, partial(self.trick, world, self.cheats)
            world.after(rng.uniform(0, 10), begin)
        else:
            self.trick = rng.choice(rng.choice([cheats.ALL, cheats.ALL, forgers.ALL, stallers.ALL]))
            self.reform = len(self.cheats) > 1
            for peer in self.cheats:
                world.after(rng.uniform(0, 10), partial(self.trick, world, peer))
        world.note(f"{self.cheats} will cheat: {getattr(self.trick, '__name__', self.trick)}")
        for peer in self.cheats:
            peer.honest = False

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
            *[self.blackout, self.lose_journal, self.restore_backup, self.lose_messages],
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
            self.drop_out_of_draws(rng.choice(world.peers))
        if rng.random() < 0.2:
            self.crash_at_the_end(rng.choice(world.peers))
        if world.seed % 7 < 2:
            self.wait_and_skip(random.Random(f"people {world.seed}"))
        if self.has_motions:
            self.make_motions()
        world.run(STORM + rng.uniform(0, 15), until=lambda: all(peer.finished for peer in world))

    def wait_and_skip(self, rng):
        """What people at terminals type besides. Most of it is refused, as being out of season."""
        for command in [commands.Wait(), commands.Skip()] * 4 + [commands.Auto("easy")]:
            typing = partial(rng.choice(self.world.peers).do, command)
            self.world.after(rng.uniform(0, STORM), lambda do=typing: self.raging and do())

    def make_motions(self):
        """People ask to take moves back and for a bot's seat, and someone may crash meanwhile."""
        world, rng = self.world, self.rng
        if len(world.peers) < 6 and rng.random() < 0.6:
            world.add("Z")
        for peer in world:
            peer.answers = lambda: rng.choice([*[True] * 12, False, None])

        def ask():
            for peer in world:
                view = peer.table and peer.table.view()
                if view and view.free_seats:
                    peer.do(commands.Sit())
                elif view and view.can_undo and rng.random() < 0.3:
                    peer.do(commands.Undo())

        for latest in [8, STORM, 2 * STORM] * 4:
            world.after(rng.uniform(0, latest), ask)
        if rng.random() < 0.3:
            giver = rng.choice(world.peers)
            world.after(rng.uniform(0, 5), lambda: giver.do(commands.Kick(giver.name, to_bot=True)))
        if rng.random() < 0.5:
            self.crash_after_handing_over(rng.choice(world.peers))

    def subside(self):
        """The faults stop. Perhaps one peer never returns: a majority needs nobody else."""
        world, rng = self.world, self.rng
        self.raging = False
        world.heal()
        world.delay, world.repeats = lambda: 0.02, 0
        if self.reform:
            world.promises.onlooker.on_foreseen = lambda state: None
            for peer in self.cheats:
                peer.tamper, peer.rig = lambda to, message: [message], lambda: None
        gone = rng.choice(world.peers) if self._can_spare_one() and rng.random() < 0.3 else None
        for peer in world:
            peer.fuse, peer.thinks = None, lambda: 0.1
            # The calm is costly to sit through.
            peer.preferences = replace(peer.preferences, pace=0, manual_roll=False)
            peer.start()
            if peer.node:
                peer.node.context.preferences = peer.preferences
            if peer.table and peer.pauses.own:
                peer.do(commands.Continue())
        if gone:
            gone.crash()
        self.calm = Calm(world, self.cheats, gone, self.forced).finish()
        self.forced = self.calm.forced

    def _can_spare_one(self):
        peers = self.world.peers
        if peers[-1].name == "Z":  # a latecomer may not count yet
            return False
        shrinks = self.forced or any(
            has_left(peer) or peer.saw(events.KickWanted) for peer in peers
        )
        kicked = any(peer.saw(events.Removed) for peer in peers)
        return len(peers) > 2 + 2 * len(self.cheats) and not (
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
        self.crash_after_handing_over(self.rng.choice(self.world.peers))

    def crash_after_handing_over(self, victim):
        rng, world, honest_send = self.rng, self.world, victim.tamper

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

    def drop_out_of_draws(self, peer):
        """Three times it says goodbye in place of a statement of a draw, and soon returns.

        The storm is often too short for that, so this goes on after it.
        """
        honest_send, withheld = peer.tamper, []
        kinds = self.rng.choices([Deal, Confirmation, Reveal], k=3)

        def send(to, message):
            if message in withheld or not (kinds and says(message, kinds[-1], peer)):
                return honest_send(to, message)
            withheld.append(message)
            kinds.pop()
            gangs.drop_out(self.world, peer)
            raise Crash

        peer.tamper = send

    def blackout(self, peer):
        for other in self.world:
            other.crash()
            self.world.after(self.rng.uniform(1, 20), other.start)

    def lose_journal(self, peer):
        """Only where nobody cheats, since the others must remember for it."""
        if not self.cheats:
            self.lost_journal = True
            peer.crash()
            peer.lose_journal(and_log=self.world.rng.random() < 0.5)
            self.world.after(self.rng.uniform(1, 15), peer.start)

    def restore_backup(self, peer):
        backup = list(peer.synced)

        def restore():
            if self.raging and not self.cheats:
                self.lost_journal = True
                peer.crash()
                peer.restore(backup)
                self.world.after(self.rng.uniform(1, 15), peer.start)

        self.world.after(self.rng.uniform(1, 15), restore)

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
