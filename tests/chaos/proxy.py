"""A loopback TCP proxy that can cut, refuse, or lose what the server says."""

import asyncio
from contextlib import suppress


class Proxy:
    def __init__(self, target_port):
        self.refusing = False
        self.losing_replies = False
        self._target_port = target_port
        self._transports = set()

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
                from_server, to_server = await asyncio.open_connection(
                    "127.0.0.1", self._target_port
                )
                transports.add(to_server.transport)
                self._transports |= transports
                await asyncio.gather(
                    _copy(from_client, to_server, lambda: False),
                    _copy(from_server, to_client, lambda: self.losing_replies),
                )
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            self._transports -= transports
            for transport in transports:
                transport.abort()


async def _copy(reader, writer, is_losing):
    with suppress(OSError):
        lost = False
        while chunk := await reader.read(65536):
            # TCP has no holes: once a byte is lost, so is everything after it.
            if not (lost := lost or is_losing()):
                writer.write(chunk)
                await writer.drain()
    writer.close()
