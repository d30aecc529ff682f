"""Running a server: config, admin, log, metrics, draining and the directory."""
