"""Run the command line on a pseudoterminal, which is its controlling terminal."""

import os
import select
import signal
import struct
import subprocess
import sys
lazy import fcntl
lazy import pty
lazy import termios


class Pseudoterminal:
    def __init__(self, *arguments, columns=80, stdin=None, stdout=None, stderr=None, **variables):
        self.terminal, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))

        def attach_terminal():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            fcntl.ioctl(device, termios.TIOCSCTTY, 0)

        self.process = subprocess.Popen(
            [sys.executable, "-m", "agent", *arguments],
            stdin=stdin or device,
            stdout=stdout or device,
            stderr=stderr or device,
            env=os.environ | {"TERM": "xterm", "NO_COLOR": "1"} | variables,
            start_new_session=True,
            preexec_fn=attach_terminal,
            pass_fds=[device],
        )
        os.close(device)
        self.output = b""

    def read(self, until=None, count=1):
        """Return all output so far, once `until` has appeared `count` times or the process has exited."""
        while not until or self.output.count(until.encode()) < count:
            if not select.select([self.terminal], [], [], 20)[0]:
                self.process.kill()
                raise TimeoutError(self.output)
            try:
                chunk = os.read(self.terminal, 4096)
            except OSError:  # Linux raises EIO once the process has exited
                chunk = b""
            if not chunk:
                os.close(self.terminal)
                self.code = self.process.wait()
                break
            self.output += chunk
        return self.output.decode().replace("\r\n", "\n")

    def type_text(self, text, after, count=1):
        self.read(after, count)
        os.write(self.terminal, text.encode())
