"""Which column holds which field, going by what each holds, with its name as a hint."""
