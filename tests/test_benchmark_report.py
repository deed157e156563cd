from benchmarks.report import Figure, at_least, at_most, ratio


def test_a_target_is_judged_by_the_median():
    assert str(Figure("A roll", [1, 9, 2], "ms", at_most(2))) == (
        "A roll: 2.00 ms (3 rounds, 1.00 to 9.00); at most 2: met"
    )
    assert str(Figure("Games", [1, 9, 2], "a second", at_least(3))).endswith("at least 3: MISSED")


def test_each_round_is_set_against_its_own_baseline():
    assert ratio("Ours", "theirs", [(2, 1), (30, 10), (4, 4)], "s").rounds == [2, 3, 1]
