from p2pludo.protocol.room.context import Clock


def test_asking_the_time_sets_no_alarm():
    clock = Clock(100)
    clock.alarm = 1
    assert not clock.has_reached(0.5) and clock.alarm == 1
    clock.advance(100.5)
    assert clock.has_reached(0.5)


def test_the_alarm_is_the_earliest_time_that_is_still_to_come():
    clock = Clock(0)
    clock.advance(1)
    clock.alarm = 2
    for time in (1.5, 1.8, 0.5):
        clock.wake_at(time)
    assert clock.alarm == 1.5
