# Tables and figures.
