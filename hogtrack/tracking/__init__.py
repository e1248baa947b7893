"""Hands and club head: candidates in each frame, and the path through them."""
