from bestmove_cli.main import main

main(prog_name="bestmove")
