from hanoi_stream.cli.main import main

main()
