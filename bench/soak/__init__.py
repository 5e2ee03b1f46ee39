"""Sends good and bad traffic for a long while, and checks memory and every turn."""
