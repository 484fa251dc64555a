"""The learning algorithms, as scikit-learn estimators. Only worker processes import them."""
