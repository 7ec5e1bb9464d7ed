# The Coq development, and the checker that is extracted from it. Only check-proofs needs them.
# Each file may use those before it.
THEORY = proofs/Meaning.v proofs/Geometry.v proofs/Checker.v proofs/Solver.v proofs/Evidence.v \
	proofs/Nodes.v proofs/Soundness.v proofs/Pieces.v proofs/Adjacency.v proofs/Theorems.v \
	proofs/Refuter.v proofs/Refutation.v proofs/Graphs.v proofs/Degree.v proofs/Arrangements.v \
	proofs/Depth.v
DRIVER = proofs/syntax.ml proofs/counts.ml proofs/property.ml proofs/driver.ml
CERTIFICATES = data/certificates/counter-average-degree-above-2d-general-position.cert \
	data/certificates/counter-average-degree-above-2d-grid.cert \
	data/certificates/counter-monotone-deep-before.cert \
	data/certificates/counter-monotone-deep-after.cert data/certificates/ten-neurons.cert \
	data/certificates/cube-graph-7.cert
EXAMPLES = proofs/Counterexamples.v proofs/Cubes.v
EXTRA_DIST += $(THEORY) $(EXAMPLES) proofs/Assumptions.v proofs/Extract.v \
	proofs/README.md proofs/check-axioms.sh $(DRIVER) proofs/steps.awk

# Compiles the shell's $file, a name under the source tree, inside proofs/out.
compile_proof = (cd proofs/out && $(COQC) -noglob -Q . Crease \
	-o "$$(basename $$file .v).vo" "$(abs_srcdir)/$$file")

proofs/out/Theorems.vo: $(THEORY)
	@test -n "$(COQC)" && test -n "$(OCAMLFIND)" || \
		{ echo "Install coq and libzarith-ocaml-dev, and run configure again." >&2; exit 1; }
	$(AM_V_GEN)$(MKDIR_P) proofs/out && for file in $(THEORY); do $(compile_proof) || exit; done

# Any certificate of this network will do, so a new build of crease need not write another.
proofs/out/cube-10.cert: | src/crease$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) proofs/out && \
		src/crease random --family cube --inputs 3 --hidden 10 -o proofs/out/cube-10.json && \
		src/crease certify proofs/out/cube-10.json -o $@ > /dev/null

proofs/out/axioms.txt: proofs/out/Theorems.vo $(EXAMPLES) proofs/Assumptions.v proofs/steps.awk \
		$(CERTIFICATES) proofs/out/cube-10.cert
	$(AM_V_GEN)(cd $(srcdir) && $(AWK) -f proofs/steps.awk $(CERTIFICATES) \
		'$(abs_builddir)/proofs/out/cube-10.cert') > proofs/out/Steps.v
	$(AM_V_at)cd proofs/out && $(COQC) -noglob -Q . Crease Steps.v
	$(AM_V_at)for file in $(EXAMPLES); do $(compile_proof) || exit; done
	$(AM_V_at)file=proofs/Assumptions.v && $(compile_proof) > $@.part && mv $@.part $@

proofs/crease-check-coq: proofs/out/Theorems.vo proofs/Extract.v $(DRIVER)
	$(AM_V_GEN)file=proofs/Extract.v && $(compile_proof)
	$(AM_V_at)for file in $(DRIVER); do cp -f $(srcdir)/$$file proofs/out || exit; done
	$(AM_V_at)cd proofs/out && $(OCAMLFIND) ocamlopt -package zarith -linkpkg extracted.mli \
		extracted.ml $(DRIVER:proofs/%=%) -o ../crease-check-coq

# With CREASE_CHECK_COQ set, these tests put their certificates to both checkers.
.PHONY: check-proofs
check-proofs: all proofs/out/axioms.txt proofs/crease-check-coq tests/certify$(EXEEXT) \
		tests/checker$(EXEEXT) tests/refute$(EXEEXT)
	$(SHELL) $(srcdir)/proofs/check-axioms.sh proofs/out/axioms.txt
	export CREASE_CHECK_COQ='$(abs_builddir)/proofs/crease-check-coq'; \
		tests/certify && tests/checker && tests/refute

CLEANFILES += proofs/crease-check-coq proofs/out/*
