"""Sentences of Python and of the system that reach a player, listed so that translators get them.

Nothing imports this module. The sentences are translated where they turn up: those of argparse in
`cli.arguments`, and the others by `language.explain`. One that is not listed stays in English.
"""

from p2pludo.ui.text.language import _

OF_ARGPARSE = (
    _("usage: "),
    _("options"),
    _("positional arguments"),
    _("show this help message and exit"),
    _("argument %(argument_name)s: %(message)s"),
    _("unrecognized arguments: %s"),
    _("the following arguments are required: %s"),
    _("expected one argument"),
    _("ignored explicit argument %r"),
    _("invalid choice: %(value)r (choose from %(choices)s)"),
    _("invalid %(type)s value: %(value)r"),
    _("ambiguous option: %(option)s could match %(matches)s"),
)

OF_THE_SYSTEM = (
    _("No such file or directory"),
    _("Permission denied"),
    _("Operation not permitted"),
    _("Is a directory"),
    _("Not a directory"),
    _("File exists"),
    _("File name too long"),
    _("No space left on device"),
    _("Disk quota exceeded"),
    _("Read-only file system"),
    _("Input/output error"),
    _("Too many open files"),
    _("Invalid argument"),
    _("Cannot assign requested address"),
    _("Name or service not known"),
    _("Network is unreachable"),
    _("No route to host"),
    _("Connection timed out"),
)

OF_OPENSSL = (
    _("certificate has expired"),
    _("certificate is not yet valid"),
    _("self-signed certificate"),
    _("unable to get local issuer certificate"),
)

OF_TOMLLIB = (
    _("Invalid statement"),
    _("Invalid value"),
    _("Cannot overwrite a value"),
    _("Expected '=' after a key in a key/value pair"),
    _("Expected newline or end of document after a statement"),
    _("Unterminated string"),
    _("Unclosed array"),
)
