"""Passes values between this program's own processes.

Pickling a large array copies it with the GIL held, which stalls the window. Here it goes down the pipe as it stands.
"""

import pickle
from multiprocessing.connection import Connection
from typing import Any

_LARGE_BYTES = 500_000


def send(connection: Connection, value: object) -> None:
    large: list[memoryview] = []

    def is_small(buffer: pickle.PickleBuffer) -> bool:
        if (view := buffer.raw()).nbytes >= _LARGE_BYTES:
            large.append(view)
        return view.nbytes < _LARGE_BYTES

    rest = pickle.dumps(value, protocol=5, buffer_callback=is_small)
    connection.send((rest, len(large)))
    for view in large:
        connection.send_bytes(view)


def receive(connection: Connection) -> Any:
    rest, count = connection.recv()
    return pickle.loads(rest, buffers=[bytearray(connection.recv_bytes()) for _ in range(count)])
