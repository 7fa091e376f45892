"""A loopback TCP proxy that can cut, refuse, delay, hold, or lose what the server says."""

import asyncio
from contextlib import contextmanager, suppress


class Proxy:
    def __init__(self, target_port):
        self.refusing = False
        self.losing_replies = False
        self.delay_s = 0
        self.passing = asyncio.Event()
        self.passing.set()
        self._target_port = target_port
        self._transports = set()

    @property
    def open_sockets(self):
        return len(self._transports)

    async def open(self, port):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", port)
        self.url = f"nats://127.0.0.1:{port}"

    def close(self):
        self._server.close()
        self.cut()

    def cut(self):
        for transport in list(self._transports):
            transport.abort()

    async def _connect(self, from_client, to_client):
        transports = {to_client.transport}
        try:
            if not self.refusing:
                await self.passing.wait()
                from_server, to_server = await asyncio.open_connection(
                    "127.0.0.1", self._target_port
                )
                transports.add(to_server.transport)
                self._transports |= transports
                await asyncio.gather(
                    self._copy(from_client, to_server, lambda: False),
                    self._copy(from_server, to_client, lambda: self.losing_replies),
                )
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            self._transports -= transports
            for transport in transports:
                transport.abort()

    async def _copy(self, reader, writer, is_losing):
        with suppress(OSError):
            lost = False
            while chunk := await reader.read(65536):
                if self.delay_s:
                    await asyncio.sleep(self.delay_s)
                await self.passing.wait()
                # TCP has no holes: once a byte is lost, so is everything after it.
                if not (lost := lost or is_losing()):
                    writer.write(chunk)
                    await writer.drain()
        await self.passing.wait()
        writer.close()


@contextmanager
def partitioned(proxies):
    """Nothing passes and neither end is told. What was sent arrives afterwards, as with TCP."""
    for proxy in proxies:
        proxy.passing.clear()
    try:
        yield
    finally:
        for proxy in proxies:
            proxy.passing.set()


@contextmanager
def slowed(proxies, delay_s):
    """Each way, at most 64 KiB passes in that time."""
    for proxy in proxies:
        proxy.delay_s = delay_s
    try:
        yield
    finally:
        for proxy in proxies:
            proxy.delay_s = 0
