"""Tables, migrations and writes."""
