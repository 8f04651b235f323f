"""Watching a job from outside: what `preflight` and `emulate --report` share."""
