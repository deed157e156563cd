"""HTML and SVG as trees of elements. All text is escaped, so a name cannot inject markup."""

from xml.etree.ElementTree import Element, tostring

from p2pludo.ui.text.characters import harmless

Xy = tuple[float, float]


def tag(name: str, classes: str = "", /, *content: Element | str, **attributes: object) -> Element:
    """Make an element. Strings in `content` are text. In an attribute's name, `_` means `-`."""
    element = Element(name, {"class": classes} if classes else {})
    for key, value in attributes.items():
        element.set(
            key.replace("_", "-"), _number(value) if isinstance(value, float) else str(value)
        )
    for part in content:
        if not isinstance(part, str):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + harmless(part)
        else:
            element.text = (element.text or "") + harmless(part)
    return element


def written(*elements: Element) -> str:
    """The elements as HTML in ASCII, which survives any shell and any mail program."""
    return "\n".join(tostring(element, "us-ascii", "html").decode() for element in elements)


def points(*places: Xy) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in places)


def _number(value: float) -> str:
    return f"{round(value, 1) + 0:g}"
