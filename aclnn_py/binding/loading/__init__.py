"""Finding CANN's libraries and headers, and choosing between them and the emulator."""
