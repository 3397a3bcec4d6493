"""The client: hand the host's bytes to the resident, and print what comes back.

Whatever happens, the host gets a valid reply and status 0, by the deadline. And a request is never
dropped before it is answered: when time runs out, a courier goes on delivering it.
"""

# ruff: noqa: PLC0415

import _thread
import io
import marshal
import os
import sys
import time

from otw_launch.address import Place
from otw_launch.request import MAX_PAYLOAD_BYTES, Request, is_set, starts_workers

NEUTRAL = dict.fromkeys(("claude", "copilot", "cursor", "gemini", "opencode", "plain"), "{}") | {
    "codex": ""
}
"""What a host gets if its adapter is never reached. Some refuse on silence, so others get `{}`."""

DELIVERIES = 8
STARTS = 20
POLL_SECONDS = 0.005
RIVAL_SECONDS = 0.25
SHORTEST_READ_SECONDS = 1.0
COURIER_SECONDS = 600.0


class Client:
    """Owns the real standard output, which only the reply may reach."""

    def __init__(self, request: Request, stdout: int | None = None) -> None:
        self.request = request
        self.reply = NEUTRAL.get(request.host, "{}")
        """What the host will get, even if time runs out now."""
        self.plugin = ""
        """The third party's plugin that is being called."""
        self._called = 0.0
        self._stdout = stdout
        self._ending = _thread.RLock()

    def draft(self, reply: str) -> None:
        self.reply = reply

    def calling(self, plugin: str) -> None:
        self.plugin, self._called = plugin, time.monotonic()

    def is_waiting(self) -> bool:
        return not self.request.late

    def run(self, seconds: float) -> None:
        """Deliver the request, and end the process with its reply."""
        _thread.start_new_thread(self._watch, (seconds,))
        try:
            if not (_may_use_resident() and self.ask_resident()):
                from otw.hook.run import answer_alone

                answer_alone(self.request, self)
        finally:
            self.end()

    def end(self) -> None:
        with self._ending:
            try:
                if self._stdout is not None:
                    with open(self._stdout, "wb") as stdout:
                        stdout.write(self.reply.encode("utf-8", "replace"))
            finally:
                os._exit(0)  # Skips the teardown, and any thread that a plugin left running.

    def _watch(self, seconds: float) -> None:
        time.sleep(seconds)
        if not self.request.late:
            with self._ending:
                self.request.late = True
                if self._send_courier():
                    self.end()
            # With no courier, only this process can keep the event. It gives up just for a plugin.
            last, patience = time.monotonic() + COURIER_SECONDS, self.request.deadline
            while time.monotonic() < (self._called + patience if self.plugin else last):
                time.sleep(POLL_SECONDS * 10)
        self.end()

    def ask_resident(self) -> bool:
        """A resident may end at any moment. The next one is then asked the same."""
        place = Place(self.request.home)
        for _ in range(DELIVERIES):
            if not (link := place.connect() or _start_resident(place)):
                break
            try:
                link.write(marshal.dumps(vars(self.request)))
                link.flush()
                self._listen(link)
                return True
            except (OSError, EOFError):
                self.request.without += filter(None, [self.plugin])
                self.plugin = ""
        self.request.stranded = True
        return False

    def _listen(self, link: io.BufferedRWPair) -> None:
        done = False
        while not done:
            reply, plugin, done = marshal.load(link)
            self.calling(plugin)
            self.reply = self.reply if reply is None else reply

    def _send_courier(self) -> bool:
        from otw_launch.detach import Detached, entry

        if not starts_workers() or is_set("OTW_OFF") or is_set("OTW_PROBE"):
            return False
        try:
            Detached(entry("courier"), self.request.env, marshal.dumps(vars(self.request)))
        except OSError:
            return False
        return True


def main() -> None:
    try:
        began, stdout = time.monotonic(), _take_stdout()
        request = Request(sys.argv[1] if sys.argv[1:] else "")
        _read_payload(request)
        client = Client(request, stdout)
        is_off = is_set("OTW_OFF") and not is_set("OTW_PROBE") and request.host in NEUTRAL
        # A host that also runs another's hooks drops their arguments.
        if request.host and not is_off:
            client.run(max(0, began + request.deadline - time.monotonic()))
        client.end()
    finally:
        os._exit(0)


def deliver_late() -> None:
    request = Request.restore(marshal.load(sys.stdin.buffer))
    if os.path.isdir(request.cwd):
        os.chdir(request.cwd)
    Client(request).run(COURIER_SECONDS)


def _read_payload(request: Request) -> None:
    """In a thread, since a host may leave stdin open."""
    chunks: list[bytes] = []
    reading = _thread.allocate_lock()

    def read() -> None:
        size = 0
        try:  # To the end, even past the limit, or the host's write would fail.
            while chunk := os.read(0, 1 << 16):
                if size <= MAX_PAYLOAD_BYTES:
                    chunks.append(chunk)
                size += len(chunk)
        finally:
            reading.release()

    reading.acquire()
    _thread.start_new_thread(read, ())
    request.unfinished = not reading.acquire(timeout=max(request.deadline, SHORTEST_READ_SECONDS))
    request.payload = b"".join(chunks)


def _take_stdout() -> int:
    # Fill any stream that the host left closed, or the next file to be opened would become it.
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(null, True)
    stdout = os.dup(1)
    os.dup2(null, 1)
    if not is_set("OTW_DEBUG"):
        os.dup2(null, 2)
    return stdout


def _may_use_resident() -> bool:
    """A probe tests this very installation, and debugging needs this process's stderr."""
    if is_set("OTW_PROBE") or is_set("OTW_DEBUG"):
        return False
    return starts_workers() or is_set("OTW_SANDBOX")


def _start_resident(place: Place) -> io.BufferedRWPair | None:
    """Start one and wait until it listens. Of several that start, all but one end with status 0."""
    from otw_launch.detach import Detached, entry

    if is_set("OTW_OFF"):
        return None
    for _ in range(STARTS):
        try:
            started = Detached([*entry("resident"), place.home], dict(os.environ))
        except OSError:
            return None
        while (status := started.poll()) is None:
            time.sleep(POLL_SECONDS)
            if link := place.connect():
                return link
        if status:
            return None
        # A rival has the lock. It may be about to listen, or to leave.
        patience = time.monotonic() + RIVAL_SECONDS
        while time.monotonic() < patience:
            if link := place.connect():
                return link
            time.sleep(POLL_SECONDS)
        if os.path.exists(place.card):  # It listens where this process cannot reach.
            return place.connect()
    return None
