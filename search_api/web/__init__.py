"""The web pages: search and the directory for anyone, and the console for operators."""
