"""One file per kind of figure, used by the screens and the report alike."""
