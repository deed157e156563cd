import pytest

from p2pludo import Rules


def test_options_are_read_as_people_type_them():
    typed = {"Three-Tries": "YES", "CAPTURE": " Must", "play_on": "false"}
    assert Rules.preset("Official", **typed) == Rules(
        three_tries=True, capture="must", play_on=False
    )


@pytest.mark.parametrize(
    ("preset", "options", "advice"),
    [
        ("official", {"three_trys": "on"}, "Did you mean three_tries"),
        ("official", {"zzz": "on"}, "Choose from: start_out, must_enter"),
        ("official", {"capture": True}, "Choose from: optional, must, penalty"),
        ("official", {"play_on": "maybe"}, "Choose from: on, off"),
        ("house", {}, "Choose from: official, casual, quick, ludo, mobile"),
        ("official", {"pieces": 5}, "Choose from: 2, 3, 4"),
        ("official", {"stacks": True}, "Choose from: off, safe, barrier"),
    ],
)
def test_a_mistake_gets_advice(preset, options, advice):
    with pytest.raises(ValueError, match=advice):
        Rules.preset(preset, **options)


def test_what_casual_changes():
    assert Rules.preset("casual").differences(Rules()) == {
        "start_out": "off",
        "must_enter": "off",
        "clear_start": "off",
        "play_on": "off",
        "dice": "balanced",
    }


def test_numbers_and_choices_are_read_as_people_type_them():
    assert Rules.preset("ludo", Pieces=" 2", stacks="No") == Rules.preset("ludo").changed(
        pieces=2, stacks="off"
    )
    assert Rules(pieces="3").pieces == 3


@pytest.mark.parametrize(
    ("preset", "base", "changes"),
    [
        ("quick", "official", "three_tries=on play_on=off pieces=2"),
        ("ludo", "casual", "dice=uniform board=ludo stacks=barrier three_sixes=on"),
        ("mobile", "ludo", "capture_bonus=on stacks=safe stars=on goal_bonus=on"),
    ],
)
def test_what_the_further_presets_change(preset, base, changes):
    rules = Rules.preset(preset)
    assert rules.differences(Rules.preset(base)) == dict(c.split("=") for c in changes.split())
    assert rules.nearest_preset() == preset


def test_basic_rules_are_never_named_after_a_further_preset():
    assert Rules.preset("quick", pieces=4).nearest_preset() == "official"
