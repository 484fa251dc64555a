"""The parts of the Tunnel screen."""
