from p2pludo.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
