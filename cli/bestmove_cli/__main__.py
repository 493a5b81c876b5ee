"""Where the `bestmove` command starts."""

import gc


def run() -> None:
    gc.disable()  # imports leave no garbage, and to scan for it would slow every start
    from bestmove_cli.main import main

    gc.freeze()
    gc.enable()
    main(prog_name="bestmove")


if __name__ == "__main__":
    run()
