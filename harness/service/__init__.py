"""The service: the server and load generator of harness/server/, and their studies."""
