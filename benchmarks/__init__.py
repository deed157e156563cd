"""What a player could notice, measured. Each part is a module with a function `figures`."""

PARTS = (
    "evening",
    "startup",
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
