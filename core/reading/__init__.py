"""What an answer says of the brands that it names."""
