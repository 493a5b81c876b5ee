"""Training from the web page. It runs `bestmove train`, and never imports torch."""
