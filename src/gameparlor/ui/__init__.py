"""Screens and keys with no terminal behind them. Nothing here touches a file or a signal."""
