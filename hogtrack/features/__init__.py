"""Image features that stand alone: ACF channels, their pyramid, HOG and the descriptor."""
