"""The parts of scripts/opinfo."""
