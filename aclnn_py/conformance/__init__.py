"""Cases: one call of an operator with its expected outcome, and how to run and judge it."""
