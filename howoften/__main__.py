from howoften.cli import main

main()
