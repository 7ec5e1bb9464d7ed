#!/bin/sh
# Fails unless the output of Assumptions.v, in the file $1, lists only axioms of Coq's standard
# library: those that its real numbers are built on, and the excluded middle. A lemma that was
# admitted, or a check that was switched off, would be listed too.
set -eu

allowed='Axioms:
ClassicalDedekindReals.sig_forall_dec
ClassicalDedekindReals.sig_not_dec
FunctionalExtensionality.functional_extensionality_dep
Classical_Prop.classic'

grep -qx 'Axioms:' "$1"
if grep -o '^[^ ][^ ]*' "$1" | grep -vxF "$allowed"; then
    echo "The proofs rest on the assumptions above." >&2
    exit 1
fi
