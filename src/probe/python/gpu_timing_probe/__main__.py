"""Runs the probe as a program."""

import sys

from .command_line import main

if __name__ == "__main__":
    sys.exit(main())
