"""The searcher and ranker, and the HTTP interface to them and to the operations."""
