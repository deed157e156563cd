"""Machines, networks and routers, made of network namespaces.

Every link is made inside the namespaces, and none leads to the machine's own, so no packet can
leave the lab whatever its address.
"""

import secrets
import subprocess
import threading
from itertools import count

from tests.processes import DEADLINE, PROGRAM


class Machine:
    def __init__(self, namespace):
        self.namespace = namespace
        self.prefix = ("ip", "netns", "exec", namespace)

    def run(self, *command, stdin=None):
        done = subprocess.run(
            [*self.prefix, *map(str, command)],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ip(self, *lines):
        self.run("ip", "-batch", "-", stdin="\n".join(lines))

    def nft(self, script):
        self.run("nft", "-f", "-", stdin=script)

    def set(self, setting, value):
        self.run("sh", "-c", f"echo {value} > /proc/sys/net/{setting}")


class Lab:
    def __init__(self):
        self._name = f"p2pludo-{secrets.token_hex(4)}"
        self._numbers = count()
        self._made = []
        self._daemons = []

    def network(self):
        """A switch, in a namespace of its own."""
        switch = self._namespace()
        switch.ip("link add switch type bridge mcast_snooping 0", "link set switch up")
        return switch

    def machine(self, network=None, address=None, gateway=None):
        machine = self._namespace()
        machine.set("ipv6/conf/default/accept_dad", 0)  # its addresses work at once
        if network:
            self.plug(machine, "eth0", network, address)
        if gateway:
            machine.ip(f"route add default via {gateway}")
        return machine

    def plug(self, machine, interface, network, address):
        port = f"port{next(self._numbers)}"
        machine.ip(
            f"link add {interface} type veth peer name {port} netns {network.namespace}",
            f"address add {address} dev {interface}",
            f"link set {interface} up",
        )
        network.ip(f"link set {port} master switch up")

    def home(self, internet, outside, double=False, random_ports=False):
        """A router that lets nothing in, and the machine behind it. All homes look alike inside.

        With `double`, the provider has a NAT of its own in front of the router.
        """
        router = self.machine(internet, outside)
        if double:
            self._translate(router, "100.64.0.1/24", random_ports)
            router = self.machine(router.inside, "100.64.0.2/24", gateway="100.64.0.1")
        self._translate(router, "192.168.1.1/24", random_ports)
        return router, self.machine(router.inside, "192.168.1.5/24", gateway="192.168.1.1")

    def daemon(self, machine, *command):
        """Its output, of both kinds, is on `stdout`."""
        self._daemons.append(
            subprocess.Popen(
                [*machine.prefix, *map(str, command)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
        return self._daemons[-1]

    def host(self, machine, *arguments):
        """A host with a plain screen, and the lines of its invitation."""
        process = self.daemon(machine, *PROGRAM, "host", "--ui", "plain", *arguments)
        return process, read_until(process, lambda line: not line)

    def close(self):
        for daemon in self._daemons:
            daemon.kill()
            daemon.communicate()
        for name in self._made:
            subprocess.run(["ip", "netns", "delete", name], check=True)

    def _translate(self, router, address, random_ports):
        """Give a router a network `inside`, for which it does NAT."""
        router.inside = self.network()
        self.plug(router, "lan0", router.inside, address)
        router.set("ipv4/ip_forward", 1)
        masquerade = "masquerade fully-random" if random_ports else "masquerade"
        router.nft(f"""
            table ip home {{
                chain out {{ type nat hook postrouting priority 100; oifname eth0 {masquerade}; }}
                chain in {{ type filter hook input priority 0; iifname eth0 drop; }}
            }}
        """)

    def _namespace(self):
        name = f"{self._name}-{next(self._numbers)}"
        subprocess.run(["ip", "netns", "add", name], check=True)
        self._made.append(name)
        machine = Machine(name)
        machine.ip("link set lo up")
        return machine


def read_until(process, is_last):
    """A daemon's lines before the one that `is_last`."""
    lines, watchdog = [], threading.Timer(DEADLINE, process.kill)
    watchdog.start()
    try:
        for line in process.stdout:
            if is_last(line.rstrip()):
                return lines
            lines.append(line.rstrip())
    finally:
        watchdog.cancel()
    raise AssertionError(f"it ended after {lines}")
