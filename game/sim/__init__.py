"""The simulation: the rules of the game, with no window, socket, clock or unseeded randomness.

Players give orders (`orders`), the referee turns them into facts (`facts`), and a world changes only by
applying facts (`world`). The server, a predicting client and a replay all run this same code.
"""
