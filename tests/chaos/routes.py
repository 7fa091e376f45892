"""Three NATS nodes that reach each other only through proxies."""

import json
import socket
from itertools import permutations

from tests.chaos.proxy import Proxy


class Routes:
    def __init__(self, nodes):
        self._nodes = nodes
        self._proxies = {(a, b): Proxy(b.route_port) for a, b in permutations(nodes, 2)}

    async def open(self, reserve_port):
        """Before the nodes start."""
        for proxy in self.all():
            await proxy.open(reserve_port())
        # Nodes pass each other's addresses on, and would use those to go round the proxies.
        # So each gives out a port of ours on which nothing listens.
        self._dead_end = socket.socket()
        self._dead_end.bind(("127.0.0.1", reserve_port()))
        for node in self._nodes:
            login = f"nats://route:{node.variables['NATS_PASSWORD_ROUTE']}@"
            urls = [proxy.url for (a, _), proxy in self._proxies.items() if a is node]
            node.variables["NATS_ROUTES"] = json.dumps([u.replace("nats://", login) for u in urls])
            node.flags += ["--cluster_advertise", f"127.0.0.1:{self._dead_end.getsockname()[1]}"]

    def close(self):
        self._dead_end.close()
        for proxy in self.all():
            proxy.close()

    def between(self, node, *others):
        """Either node of a pair may have opened their connections."""
        return [self._proxies[pair] for other in others for pair in ((node, other), (other, node))]

    def all(self):
        return list(self._proxies.values())

    def carry_every_connection(self):
        ends = sum(node.monitor("/routez").json()["num_routes"] for node in self._nodes)
        return 0 < ends == sum(proxy.open_sockets for proxy in self.all())
