"""Images at other sizes and positions."""
