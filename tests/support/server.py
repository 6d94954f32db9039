"""A real `howoften serve` process on a free loopback port."""

import socket
import subprocess
import sys
import time


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Dashboard:
    def __init__(self, log, *flags, command=(sys.executable, "-m", "howoften"), port=None):
        port = port or free_port()
        self.url = f"http://127.0.0.1:{port}"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", str(port), "--no-browser", *flags],
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=log.parent,
            )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", port), timeout=1).close()
                return
            except OSError:
                time.sleep(0.1)
        self.stop()
        raise AssertionError(f"The dashboard did not start:\n{log.read_text()}")

    def stop(self):
        self.process.kill()
        self.process.wait()
