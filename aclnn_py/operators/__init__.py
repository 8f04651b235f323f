"""What we know of each operator: its roles, output rule, checks, kernel and samples."""
