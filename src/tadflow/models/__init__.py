"""Models, their training and their evaluation. Only this package imports TensorFlow."""
