from vitascope_cli.main import main

main()
