import pytest

from p2pludo.net.address import Address
from p2pludo.net.direct.address_book import MAX_TRIED, AddressBook

ME, ANN, BOB = bytes(32), b"a" * 32, b"b" * 32
FAR, HERE = "192.0.2.1", "127.0.0.1"


def wanted(book, linked=(ANN,)):
    return [str(address) for address in book.wanted([ME, ANN, BOB], linked, 0).get(BOB, [])]


@pytest.mark.parametrize(
    "signed", ["127.0.0.1:22", "[::ffff:127.0.0.1]:22", "0.0.0.0:22", "169.254.0.9:80", "127.1:22"]
)
def test_a_remote_player_cannot_point_a_peer_at_its_own_machine(signed):
    book = AddressBook(ME, {})
    book.learn({BOB: (signed, "192.0.2.9:1")}, {ANN: FAR})
    assert wanted(book) == ["192.0.2.9:1"]


def test_loopback_counts_at_a_table_on_one_machine():
    book = AddressBook(ME, {})
    book.learn({ANN: ("127.0.0.1:1",), BOB: ("127.0.0.1:2",)}, {ANN: HERE})
    assert wanted(book) == ["127.0.0.1:2"]


def test_loopback_does_not_count_once_the_table_reaches_further():
    book = AddressBook(ME, {})
    book.learn({ANN: ("192.0.2.1:1", "127.0.0.1:1"), BOB: ("127.0.0.1:22",)}, {ANN: HERE})
    assert wanted(book) == []


def test_a_player_who_keeps_signing_new_addresses_gets_only_a_few_dialled():
    book, dialled = AddressBook(ME, {}), set()
    for port in range(1, 200):
        book.learn({BOB: (f"192.0.2.9:{port}",)}, {ANN: FAR})
        dialled.update(wanted(book))
    assert len(dialled) == MAX_TRIED


def test_the_address_that_worked_outlasts_a_restart_and_newer_claims():
    before = AddressBook(ME, {})
    before.reached(Address("bob.example", 1), BOB, FAR)
    after = AddressBook(ME, before.saved())
    after.learn({BOB: ("10.0.0.2:2",)}, {ANN: FAR})
    assert wanted(after) == ["bob.example:1", "10.0.0.2:2"]


def test_an_address_is_left_alone_while_it_is_another_linked_players():
    book = AddressBook(ME, {BOB.hex(): ["192.0.2.9:1"]})
    book.reached(Address("192.0.2.9", 1), ANN, "192.0.2.9")
    assert wanted(book) == []
    assert wanted(book, linked=()) == ["192.0.2.9:1"]


def test_a_typed_name_for_this_machine_is_remembered_as_its_number():
    book = AddressBook(ME, {}, [Address("localhost", 1)])
    book.reached(Address("localhost", 1), BOB, HERE)
    assert (book.typed, wanted(book)) == ([], ["127.0.0.1:1"])


def test_the_higher_key_waits_for_the_other_to_call_unless_it_has_just_resumed():
    book = AddressBook(BOB, {})
    book.learn({ANN: ("192.0.2.9:1",)}, {ME: FAR})
    assert [list(book.wanted([ANN], [ME], now)) for now in (0, 1)] == [[], [ANN]]
    assert list(AddressBook(BOB, book.saved()).wanted([ANN], [ME], 0)) == [ANN]
