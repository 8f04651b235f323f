"""The command line, the pytest plugin and the conformance cases that they run."""
