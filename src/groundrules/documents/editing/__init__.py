"""Making the text of a file say a repaired value, by changing only the places that differ."""
