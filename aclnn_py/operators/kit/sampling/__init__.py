"""The words in which samples are written."""
