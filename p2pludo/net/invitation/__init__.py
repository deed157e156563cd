"""What a host tells its guests, and how that is read again from what they type."""
