"""One module per operator or small family: its checks, then its kernel."""
