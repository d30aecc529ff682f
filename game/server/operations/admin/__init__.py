"""The operator's commands: `server` is the server's end, and `remote` is `brawl admin`'s."""
