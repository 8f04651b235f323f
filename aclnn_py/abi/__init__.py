"""What the binding and the emulator share: headers, dtypes, formats, statuses and chips."""

from aclnn_py.abi import forks as forks  # from here on, a fork waits for other threads' imports
