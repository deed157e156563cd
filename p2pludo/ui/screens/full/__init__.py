"""`--ui full`. A `Scene` says what is to be seen, `picture` draws it, and `app` shows it."""
