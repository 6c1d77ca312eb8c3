"""Reading paths such as `Co. A, 3rd Regt` out of text."""
