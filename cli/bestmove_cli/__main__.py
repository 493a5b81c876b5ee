"""Where the `bestmove` command starts."""

import gc
import signal
import sys


def run() -> None:
    gc.disable()  # imports leave no garbage, so collecting during them only slows the start
    from bestmove_cli.main import main

    gc.freeze()
    gc.enable()
    for stop in (signal.SIGTERM, signal.SIGHUP):  # exit cleanly, leaving no half-written file
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    main(prog_name="bestmove")


if __name__ == "__main__":
    run()
