"""Native code runs in child processes, so that a command outlives a crash or a hang."""
