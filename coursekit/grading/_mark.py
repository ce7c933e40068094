"""`coursekit mark`: serve the marking pages to the instructor's browser, and to nobody else.

The server listens on loopback, and every address starts with a secret that lasts one run.
"""

import json
import re
import secrets
import tempfile
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from urllib.parse import unquote

import msgspec

from coursekit.grading._desk import Change, Desk
from coursekit.grading.running.rebuild import PICTURES
from coursekit.grading.store.folder import Assignment


class Server(ThreadingHTTPServer):
    def __init__(self, assignment: Assignment, port: int) -> None:
        self.desk, self.turn, self.secret = Desk(assignment), Lock(), secrets.token_urlsafe(24)
        self.desk.page("", "")  # so that a fault is named in the terminal
        super().__init__(("127.0.0.1", port), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        secret, _, place = unquote(self.path).lstrip("/").partition("/")
        host = self.headers.get("Host", "")
        local = re.fullmatch(r"(127\.0\.0\.1|localhost):\d+", host)
        ours = local and self.headers.get("Origin") in (None, f"http://{host}")
        if not ours or not secrets.compare_digest(secret.encode(), self.server.secret.encode()):
            return self._send(403, "text/plain", b"open the address that coursekit mark printed")
        try:
            with self.server.turn:
                kind, content = self._answer(place)
        except (ValueError, LookupError, OSError, msgspec.DecodeError) as error:
            return self._send(409, "text/plain", str(error).encode(errors="replace"))
        self._send(200, kind, content)

    do_POST = do_GET

    def _answer(self, place: str) -> tuple[str, bytes]:
        desk = self.server.desk
        if self.command == "POST":
            body = self.rfile.read(min(abs(int(self.headers.get("Content-Length", 0))), 10**6))
            scores = desk.save(place, msgspec.json.decode(body, type=Change))
            return "application/json", json.dumps(scores).encode()
        if file := re.fullmatch(r"file/([0-9a-f]+)/(.*)", place):
            kind = file[2] if file[2] in (*PICTURES, "application/pdf") else ""
            return kind or "application/octet-stream", desk.log.content(file[1]) or b""
        return "text/html", desk.page(place, secrets.token_hex(16)).encode(errors="replace")

    def _send(self, status: int, kind: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        self.send_header("Referrer-Policy", "same-origin")
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        """It would print the secret with each request."""


def mark(assignment: Assignment, port: int, browser: bool) -> None:
    """The browser is given a private file, since other users can read a command line."""
    with Server(assignment, port) as server, tempfile.TemporaryDirectory() as folder:
        print(f"Mark at {server.address}\nPress Ctrl+C when you have finished.", flush=True)
        link = Path(folder, "mark.html")
        link.write_text(f'<meta http-equiv="refresh" content="0; url={server.address}">')
        if browser:
            webbrowser.open(link.as_uri())
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    print("\nYour marks are saved. Run `coursekit grade` again to write the grades and feedback.")
