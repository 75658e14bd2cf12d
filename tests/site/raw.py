"""A loopback server whose answers are raw bytes, made by a function."""

import contextlib
import socketserver
import threading
import time

PAGE = b"<h1>Garden tools</h1><p>We sell spades, rakes and forks, and send them within two days.</p>"


def response(status, body=PAGE, *headers):
    lines = [f"HTTP/1.1 {status} Status", f"Content-Length: {len(body)}", *headers, "", ""]
    return "\r\n".join(lines).encode() + body


class Server(socketserver.ThreadingTCPServer):
    """`answer(target)` gives the bytes to send, or None to hang up. `log` has times and targets."""

    daemon_threads, request_queue_size = True, 1024

    def __init__(self, answer, address="127.0.0.1", keeps_alive=True):
        super().__init__((address, 0), Connection)
        self.answer, self.keeps_alive, self.log, self.heads, self.connections = answer, keeps_alive, [], [], 0
        self.origin = f"http://{address}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def urls(self, count):
        return [f"{self.origin}/{page}" for page in range(count)]

    def targets(self):
        return [target for _, target in self.log]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        with contextlib.suppress(OSError):
            while head := b"".join(iter(lambda: self.rfile.readline().replace(b"\r\n", b"\n").lstrip(), b"")):
                target = head.split()[1].decode()
                self.server.log.append((time.monotonic(), target))
                self.server.heads.append(head.decode("latin-1").lower())
                reply = self.server.answer(target)
                self.wfile.write(reply or b"")
                if reply is None or not self.server.keeps_alive:
                    return
