# The connectivity graph, the paper's claims and the search for counterexamples.
