"""From a rate model to a breakthrough date."""
