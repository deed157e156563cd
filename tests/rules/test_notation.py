import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pludo.problem import Problem
from p2pludo.rules import notation
from tests.damage import damaged

LINES = [
    "official,capture=must y,y,4,20/y,y,y,37/-/- red die=3",
    "casual,three_tries=on y,y,c,d/-/y,y,y,y/y,y,y,y/y,y,y,47/- red try=2 retired=blue",
    "official a,b,c,d/a,b,c,d/y,y,y,5/- blue ranking=blue,red,green",
    "official,two_colours=on y,y,y,0/-/y,y,y,0/- red ranking=red,blue retired=blue",
    "mobile y,8,8,f/y,y,47,a/-/- red die=6 sixes=1",
    "quick,teams=on y,0/a,b/y,y/y,7 green try=1",
    "official,stacks=barrier y,y,4,4/y,y,y,y/-/- red",
]


@pytest.mark.parametrize("line", LINES)
def test_a_line_round_trips(line):
    assert notation.write(notation.read(line)) == line


@settings(max_examples=500)
@given(st.text() | st.sampled_from(LINES).flatmap(damaged))
def test_any_line_is_a_position_or_a_problem(line):
    try:
        game = notation.read(line)
    except Problem as problem:
        assert str(problem)
    else:
        assert notation.read(notation.write(game)) == game
