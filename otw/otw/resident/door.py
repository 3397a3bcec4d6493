"""Where the resident listens. Only the user can reach it."""

import os
import sys
import threading
import time
from contextlib import suppress

from otw_launch import locking
from otw_launch.address import Place, read_card

if sys.platform == "win32":
    from otw.resident.pipes import Line as Line
    from otw.resident.pipes import Listener, clear_away
else:
    from otw.resident.sockets import Line as Line
    from otw.resident.sockets import Listener, clear_away


class Door:
    def __init__(self, place: Place, lock: int) -> None:
        """Listen, and leave the card by which hooks find the door. The caller has the lock."""
        self.place = place
        self.opened = time.time_ns()
        self.is_open = True
        self._lock = lock
        self._closing = threading.RLock()
        with suppress(OSError, ValueError):
            clear_away(read_card(place.stale_card)[1])
            os.unlink(place.stale_card)
        self._listener = Listener()
        try:
            self._leave_card()
        except OSError:
            self._listener.close()
            raise

    def accept(self) -> Line:
        return self._listener.accept()

    def can_be_found(self) -> bool:
        """Not once the store's folder is deleted or replaced, or the temporary folder is swept."""
        try:
            ours = os.path.samestat(os.fstat(self._lock), os.stat(self.place.lock))
        except OSError:
            return False
        return ours and os.path.exists(self.place.card) and self._listener.is_there()

    def close(self, *, for_good: bool = False) -> None:
        """Make way for a successor, which the next hook starts.

        `for_good` leaves the lock to go with the process, so that its release proves the end.
        """
        with self._closing:
            if self.is_open:
                self.is_open = False
                with suppress(OSError, ValueError):
                    if read_card(self.place.card)[0] == os.getpid():
                        os.unlink(self.place.card)
                self._listener.close()
                if not for_good:
                    locking.release(self._lock)

    def _leave_card(self) -> None:
        lines = (str(os.getpid()), self._listener.address, self._listener.password)
        draft = f"{self.place.card}.new"
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(os.fsencode("\n".join(lines)))
        os.replace(draft, self.place.card)
