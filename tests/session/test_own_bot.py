import threading
from types import SimpleNamespace

import trio
import trio.testing

from p2pludo.protocol.commands import Pick
from p2pludo.protocol.events import Choice
from p2pludo.rules import notation
from p2pludo.session import own_bot
from tests.net.wires import until

ONE_MOVE = notation.read("official y,y,y,4/-/y,y,y,37/- red die=3")
TWO_MOVES = notation.read("official y,y,4,20/-/y,y,y,37/- red die=3")


class Table:
    def __init__(self):
        self.choice, self.commands = None, []
        self.command = self.commands.append

    def subscribe(self, listener):
        self.tell = listener

    def look(self):
        return SimpleNamespace(choice=self.choice)

    def ask(self, choice):
        self.choice = choice
        self.tell(choice)


async def test_a_bot_is_not_asked_for_the_only_move():
    table = Table()
    async with own_bot.playing(table, choose=None):
        table.ask(Choice(7, "Ann", ONE_MOVE))
        await until(lambda: table.commands)
    assert table.commands == [Pick(1, 7)]


async def test_an_answer_that_comes_after_the_timer_is_dropped():
    table, is_thinking, is_late, has_answered = Table(), *(threading.Event() for _ in range(3))

    def choose(game):
        is_thinking.set()
        is_late.wait()
        has_answered.set()
        return game.moves[-1]

    async with own_bot.playing(table, choose):
        table.ask(Choice(7, "Ann", TWO_MOVES))
        await until(is_thinking.is_set)
        table.ask(None)
        is_late.set()
        await until(has_answered.is_set)
        await trio.testing.wait_all_tasks_blocked(0.1)
        table.ask(Choice(9, "Ann", TWO_MOVES))
        await until(lambda: table.commands)
    assert table.commands == [Pick(2, 9)]
