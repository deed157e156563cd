"""What a player could notice, measured. Each part is a module with a function `figures`."""

PARTS = (
    "startup",
    "evening",
    "logs",
    "exports",
    "standings",
    "latency",
    "relays",
    "load",
    "screen",
    "phones",
    "strangers",
)
