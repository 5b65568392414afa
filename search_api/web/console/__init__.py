"""The operator's console. Its forms call the same operations as the API."""
