from support.standin.fixtures import _linux, bare_machine, cann8, cann9, spare  # noqa: F401
