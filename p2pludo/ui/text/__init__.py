"""Events, rules and positions as sentences in the person's language."""
