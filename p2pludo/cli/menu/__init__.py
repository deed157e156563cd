"""What `p2pludo` shows when it is given no command."""
