"""`python -m aclnn_py` is the `aclnn-py` command."""

import sys

from aclnn_py.tools.cli import main

if __name__ == "__main__":
    sys.exit(main())
