from inarow_service.cli import main

main()
