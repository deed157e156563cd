"""p2pludo itself, whose JSON also says what it has used so far when a game starts or ends.

A `verify` says so in a last line. If `PROXY` names a port, a peer dials through the proxy there.
"""

import json
import os
import sys

from benchmarks.usage import usage
from p2pludo.cli.main import main


def report_usage_in_events() -> None:
    from p2pludo.ui.screens import output

    write = output.write_json

    def write_with_usage(record: dict) -> None:
        if record["event"] in ("started", "over"):
            record = {**record, **usage()._asdict()}
        write(record)

    output.write_json = write_with_usage


def dial_through(proxy: int) -> None:
    import trio

    connect = trio.open_tcp_stream

    async def connect_through_proxy(host: str, port: int) -> trio.SocketStream:
        stream = await connect(host, proxy)
        await stream.send_all(port.to_bytes(2))
        return stream

    trio.open_tcp_stream = connect_through_proxy


if sys.argv[1] == "verify":
    main()
    print(json.dumps(usage()._asdict()))
else:
    report_usage_in_events()
    if "PROXY" in os.environ:
        dial_through(int(os.environ["PROXY"]))
    sys.exit(main())
