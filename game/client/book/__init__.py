"""Plays on the chapter 3 servers of 《Unity3D网络游戏实战》. docs/book.md describes their protocol."""
