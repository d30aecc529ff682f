import os

import pettingzoo  # noqa: F401

os.environ["SDL_AUDIODRIVER"] = "dummy"  # importing PettingZoo sets another, which other tests would get
