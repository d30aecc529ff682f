"""The arena editor without its window: the design and its history, the tools, saving, and drafts."""
