"""The operator's commands: `desk` is the server's end, and `remote` is `brawl admin`'s."""
