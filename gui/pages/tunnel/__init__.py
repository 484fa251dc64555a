"""The Tunnel screen."""

from gui.pages.tunnel.page import TunnelPage

__all__ = ["TunnelPage"]
