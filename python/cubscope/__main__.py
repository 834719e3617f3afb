"""The command, which a wheel has inside this package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    command = Path(__file__).with_name("bin") / "cubscope"
    # Python ignores these, and the user's program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command, ["cubscope", *sys.argv[1:]])


if __name__ == "__main__":
    main()
