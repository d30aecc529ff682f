"""The protocol without I/O: bytes and the time go in, and events and bytes come out."""
