"""`scenthound demo`: a small web on loopback, and the real crawler, categorizer and server at work on it."""
