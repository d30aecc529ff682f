from game.cli import main

if __name__ == "__main__":  # the processes of `brawl simulate` import this file again
    raise SystemExit(main())
