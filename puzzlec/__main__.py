from puzzlec.cli import main

main()
