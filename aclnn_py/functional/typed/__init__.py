"""The typed functions of the core operators, which steer round their traps."""
