from ninelives.service.cli.main import main

main(prog_name="ninelives")
