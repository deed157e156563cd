"""Everything that p2pludo prints for scripts. It is never translated, and only ever gains keys."""
