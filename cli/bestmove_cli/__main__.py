"""Where the `bestmove` command starts."""

import gc
import signal
import sys


def run() -> None:
    gc.disable()  # imports leave no garbage, and to scan for it would slow every start
    from bestmove_cli.main import main

    gc.freeze()
    gc.enable()
    for stop in (signal.SIGTERM, signal.SIGHUP):  # unwind, so that nothing half written is left
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    main(prog_name="bestmove")


if __name__ == "__main__":
    run()
