import pytest

from p2pludo.ui import language, text


@pytest.fixture(autouse=True)
def english_in_unicode():
    """Both belong to the whole process, so no test may leave them changed."""
    yield
    language.speak("en")
    text.keep_to_ascii(False)
