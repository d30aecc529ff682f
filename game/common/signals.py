"""The signals, besides Ctrl-C, with which this system asks a process to end."""

import signal

ENDINGS = tuple(getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name))
