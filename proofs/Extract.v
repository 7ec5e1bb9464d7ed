(** The checkers as OCaml. Integers become Zarith's, by the standard library's table and one more
    line; all else is extracted as it stands. *)

From Coq Require Import ZArith Extraction ExtrOcamlBasic ExtrOcamlZBigInt.
From Crease Require Import Checker Refuter Solver.

Extract Constant Z.gcd => "Big_int_Z.gcd_big_int".

Extraction "extracted.ml" check count_leaves refute elimination.
