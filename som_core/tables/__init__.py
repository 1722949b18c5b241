"""Tables: read a file, suggest column roles, encode and decode, export."""
