"""Starts the server and the load generator of harness/native/server/, and checks the replies."""
