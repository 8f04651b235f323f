"""What the binding and the emulator share: headers, dtypes, formats, statuses and chips."""
