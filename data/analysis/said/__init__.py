"""What the answers say of a brand: its themes, objections and stated facts, and their sources."""
