"""Who may be on the server: passwords and bans."""
