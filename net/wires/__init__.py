"""Messages and their codecs, for our own protocol and for other people's."""
