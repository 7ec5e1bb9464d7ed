(** Prints the axioms behind each result. check-axioms.sh reads the output. *)

From Crease Require Import Theorems Refutation Degree Depth Counterexamples Cubes.

Definition results := (@leaves_are_cells, @leaves_are_sign_sequences, @full_leaves_are_regions,
  @counts_are_true, @average_degree_is_true, @no_input_has_the_property,
  degree_log_in_integers, degree_log, degree_depth,
  above_2d_counts, above_2d_grid_counts, ten_neuron_counts, theorem_3_4_fails,
  before_counts, after_counts, theorem_3_6_fails, cube_7_counts, cube_10_counts).

Print Assumptions results.
