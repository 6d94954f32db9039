"""The demo's world, invented answers and seeded counts."""
