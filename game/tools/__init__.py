"""Tools for programmers and hosts: load, ping and the link simulator."""
