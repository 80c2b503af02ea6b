"""The service: the server and load generator of harness/native/server/, and their studies."""
