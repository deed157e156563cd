"""p2pludo itself, whose `started` and `over` also say what it has used so far.

If `PROXY` names a port, it dials through the slow proxy there.
"""

import os
import re
import sys
import time
from pathlib import Path

import trio

from p2pludo.cli.main import main
from p2pludo.ui.screens import jsonlines

write, connect = jsonlines.write, trio.open_tcp_stream


def write_with_usage(record: dict) -> None:
    if record["event"] in ("started", "over"):
        status = Path("/proc/self/status").read_text()
        now, peak = (int(re.search(rf"{key}:\s+(\d+)", status)[1]) for key in ("VmRSS", "VmHWM"))
        megabytes = {"memory": now * 1024 / 1e6, "peak": peak * 1024 / 1e6}
        record = {**record, **megabytes, "cpu": time.process_time(), "time": time.monotonic()}
    write(record)


async def connect_through_proxy(host: str, port: int) -> trio.SocketStream:
    stream = await connect(host, int(os.environ["PROXY"]))
    await stream.send_all(port.to_bytes(2))
    return stream


jsonlines.write = write_with_usage
if "PROXY" in os.environ:
    trio.open_tcp_stream = connect_through_proxy
sys.exit(main())
