"""The table's code: four words that can be read out over the phone."""

import secrets
import unicodedata

WORDS = """
acorn album almond anchor angel apple apron arrow atlas autumn badge bagel baker balloon bamboo
banana banjo barrel basket beach beaver bench bicycle biscuit blanket bottle branch bridge broom
bubble bucket butter button cabin cactus camel camera candle canoe canyon captain carpet carrot
castle cherry chimney circle circus cloud clover coconut coffee comet compass copper cotton cowboy
crayon cricket crown crystal cupcake curtain daisy dancer denim dentist diamond dinner doctor
dolphin donkey dragon drum eagle elbow engine falcon farmer feather fiddle finger flag flute
forest fossil fountain fox frog galaxy garden garlic giant ginger giraffe glove gold gorilla grape
guitar hammer hamster harvest helmet hippo honey hotel igloo insect island jacket jaguar jelly
jigsaw jungle kayak kettle kitchen kitten kiwi koala ladder lagoon lantern laptop lemon leopard
letter library lion lizard lobster magnet mango maple marble market meadow melon mirror monkey
moon motor muffin museum mustard napkin needle nest noodle number ocean octopus olive onion orange
orbit ostrich otter oven owl oyster paddle palace panda paper parrot pasta peanut pebble pelican
pencil penguin pepper piano picnic pigeon pillow pilot pirate pizza planet pocket pony popcorn
potato pretzel pudding pumpkin puppy puzzle pyramid rabbit radio rainbow raven ribbon river robot
rocket saddle salad salmon sandal scarf school shadow shovel silver sister snail sofa spider
spinach sponge spoon squirrel stamp statue sugar summer sunset swan table taxi teapot temple
tennis thunder ticket tiger toast tomato tower tractor trumpet tulip tunnel turtle umbrella uncle
unicorn valley vanilla velvet village violin volcano waffle wagon walnut walrus water window
winter wizard wolf yogurt zebra zipper
""".split()  # noqa: SIM905


def make_code() -> str:
    return "-".join(secrets.choice(WORDS) for _ in range(4))


def password(code: str | None) -> bytes:
    """What the handshake takes of a code: not its letter case, and not its separators."""
    folded = unicodedata.normalize("NFKC", code or "").casefold()
    bare = "".join(character for character in folded if character not in " \t-_.,")
    return (bare or folded).encode(errors="replace")
