"""From chemistry to the arrays that models read."""
