"""What people see: pages, charts, sentences and reports."""
