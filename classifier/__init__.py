"""Learning categories from positive examples, and labelling pages with them."""
