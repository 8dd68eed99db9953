"""A policy in the browser: live with `server.serve`, or saved with `replay.write_replay`."""
