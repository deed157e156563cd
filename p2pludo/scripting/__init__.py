"""What programs build on beside the rules: logs to read, and tournaments for bots of their own."""
