from multiprocessing import freeze_support

from game.cli import main

if __name__ == "__main__":  # the processes of `brawl simulate` import this file again
    freeze_support()  # in a bundle, they start the program itself
    raise SystemExit(main())
