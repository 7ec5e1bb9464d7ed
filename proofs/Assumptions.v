(** Prints the axioms behind each result. check-axioms.sh reads the output. *)

From Crease Require Import Theorems Refutation Counterexamples.

Definition results := (@leaves_are_cells, @leaves_are_sign_sequences, @full_leaves_are_regions,
  @counts_are_true, @average_degree_is_true, @no_input_has_the_property,
  above_2d_counts, above_2d_grid_counts, theorem_3_4_fails, before_counts, after_counts,
  theorem_3_6_fails).

Print Assumptions results.
