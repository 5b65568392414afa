"""The SQL tables, which are the only truth, and the queries on them."""
