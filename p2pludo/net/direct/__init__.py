"""Reaching a peer or a phone without a relay: TCP, this machine's addresses, mDNS and UPnP."""
