"""Each use case, once. The command line and the HTTP interface are thin callers of these modules."""
