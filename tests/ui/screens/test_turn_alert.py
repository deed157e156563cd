from unittest.mock import Mock

from p2pludo.protocol.events import Asked
from p2pludo.protocol.views import TableView
from p2pludo.ui.screens.turn_alert import TurnAlert
from tests.tables import Signers


def test_the_bell_rings_once_for_each_request_for_a_seat():
    signers, output = Signers(2), Mock()
    alert = TurnAlert(output, bell=True)
    dora, emil = Asked("Dora", "Botho"), Asked("Emil", "Botho")
    for question in dora, dora, emil, None, emil:
        alert.follow(TableView(signers.state, signers.keys[0], None, None, question=question))
    assert output.bell.call_count == 3
