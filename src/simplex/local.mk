# The exact simplex, its engine, and questions about single regions.
