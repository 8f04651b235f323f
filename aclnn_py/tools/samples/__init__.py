"""Each operator's valid and invalid samples, with a reference independent of the emulator."""
