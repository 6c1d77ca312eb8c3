"""`--format html`: one page that needs no other file, and whose size does not grow with the artifacts'."""
