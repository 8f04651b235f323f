"""Random numbers and dropout. The distributions are the chip's; the bits are not."""
