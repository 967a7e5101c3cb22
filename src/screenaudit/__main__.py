from screenaudit.cli import main

main(prog_name="screenaudit")
