from scenthound.cli import main

main()
