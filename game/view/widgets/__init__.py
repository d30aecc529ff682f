"""The controls that menus are made of, on top of pygame_gui."""
