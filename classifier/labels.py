"""What is known of each row that a category is learned from.

Examples are taken for a random sample of their class, which answers are not. A contrast is a likely negative that is no
part of the collection to be cut.
"""

UNLABELED, EXAMPLE, YES, NO, CONTRAST = range(5)
