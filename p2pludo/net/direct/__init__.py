"""Reaching a peer without a relay: TCP, this machine's addresses, mDNS and UPnP."""
