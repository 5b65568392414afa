"""How fast each feature is, through each interface and beside its peers."""
