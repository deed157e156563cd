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
        ("house", {}, "Choose from: official, casual"),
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
