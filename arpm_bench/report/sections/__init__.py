"""What a report says of a run, part by part, in blocks that any format can show."""
