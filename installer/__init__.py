"""Builds the Windows and Linux bundles, and tries each as a user would. See docs/installing.md."""
