from taxograft.cli.main import main

main()
