"""The figures and tables of each topic, with their captions, for the screens and the report alike."""
