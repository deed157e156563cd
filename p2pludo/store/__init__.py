"""All the files that p2pludo keeps: logs, journals, bookmarks, keys and settings."""
