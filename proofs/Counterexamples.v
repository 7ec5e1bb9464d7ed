(** The counterexamples to Theorems 3.4 and 3.6 of Gaines and Bi, "Characterizing the Discrete
    Geometry of ReLU Networks". Coq runs the checker itself, on the steps of the certificates in
    data/certificates, so nothing here rests on extraction or on a parser. *)

From Coq Require Import List QArith ZArith Lia.
From Crease Require Import Meaning Checker Solver Theorems Steps.
Import ListNotations.
Local Open Scope Z_scope.

(** A ReLU layer that reads the signals from [first] on. Each neuron is its weights and its bias. *)
Definition dense (first : nat) (layer : list (list Z * Z)) : list neuron :=
  map (fun '(w, b) => {| slope := 0; bias := inject_Z b;
                         weights := combine (seq first (length w)) (map inject_Z w) |}) layer.

Definition counts (net : network) (regions facets : Z) (average : Q) : Prop :=
  number_of (region net) regions /\ cell_count net (inputs net - 1) facets /\
  average_degree net average.

Definition pop (steps : list step) := match steps with [] => None | s :: rest => Some (s, rest) end.

Definition confirms net steps regions facets (average : Q) : bool :=
  match check pop count_leaves elimination net (inputs net - 1) [] steps with
  | Accepted n _ => (0 <? inputs net)%nat && (nth (inputs net) n 0 =? regions) &&
                    (nth (inputs net - 1) n 0 =? facets) &&
                    Qeq_bool average (inject_Z (2 * facets) / inject_Z regions)
  | Rejected _ => false
  end.

Lemma by_certificate steps net regions facets average :
  confirms net steps regions facets average = true -> counts net regions facets average.
Proof.
  unfold confirms. destruct (check _ _ _ _ _ _ _) as [n rest|] eqn:H; [|easy].
  rewrite !Bool.andb_true_iff, Nat.ltb_lt, !Z.eqb_eq, Qeq_bool_iff. intros [[[Hd <-] <-] Haverage].
  destruct (counts_are_true _ _ _ _ _ _ _ H) as [? Hcells]. repeat split; auto.
  apply average_degree_is_true in H as (pairs & regions & ? & ? & E); [|lia].
  exists pairs, regions. now rewrite Haverage.
Qed.

(** The kernel evaluates the checker once, at Qed. *)
Ltac run steps := apply (by_certificate steps); vm_cast_no_check (eq_refl true).

(** * Theorem 3.4: the average degree is at most 2d *)

Definition above_2d : network := {|
  inputs := 3;
  neurons :=
    dense 0 [([12; -11; 12], 7); ([-10; -9; -7], 1); ([6; -1; 10], -12); ([-12; 2; 1], -9);
             ([-5; -12; -1], 0); ([-3; 7; -9], 8); ([-4; -1; -12], 1); ([-4; 3; 12], -9)] ++
    dense 3 [([-3; -9; 36; 6; 6; -6; 36; -6], 66);
             ([-3; -9; 36; 6; 6; -6; 37; -6], 67);
             ([-3; -9; 37; 6; 6; -6; 37; -6], 68)];
  box := []
|}.

Theorem above_2d_counts : counts above_2d 346 1053 (1053 # 173).
Proof. run counter_average_degree_above_2d_general_position. Qed.

Definition above_2d_grid : network := {|
  inputs := 3;
  neurons :=
    dense 0 [([-1; 0; 0], 5); ([1; 0; 0], 5); ([1; 0; 0], 0);
             ([0; -1; 0], 5); ([0; 1; 0], 5); ([0; 1; 0], 0);
             ([0; 0; -1], 5); ([0; 0; 1], 5); ([0; 0; 1], 0)] ++
    dense 3 (map (pair [2; 3; -2; 2; 3; -2; 2; 3; -2]) [-66; -67; -68; -69]);
  box := []
|}.

Theorem above_2d_grid_counts : counts above_2d_grid 320 976 (61 # 10).
Proof. run counter_average_degree_above_2d_grid. Qed.

(** The fewest neurons known to do it. *)
Definition ten_neuron_network : network := {|
  inputs := 3;
  neurons :=
    dense 0 [([-3; -6; 8], -2); ([14; 29; 1], 10); ([-56; 31; -10], -12); ([-18; -38; -12], 43);
             ([-22; 14; 2], -14); ([-2; -94; -21], 53); ([-3; -2; -2], -64); ([-10; -4; 2], -5)] ++
    dense 3 [([48; 33; -21; 47; 74; -14; -320; -121], -1663);
             ([25; 17; -12; 26; 40; -8; -229; -66], -921)];
  box := []
|}.

Theorem ten_neuron_counts : counts ten_neuron_network 259 786 (1572 # 259).
Proof. run ten_neurons. Qed.

Theorem theorem_3_4_fails : exists net average,
  box net = [] /\ average_degree net average /\ (inject_Z (2 * Z.of_nat (inputs net)) < average)%Q.
Proof. exists above_2d, (1053 # 173). repeat split. apply above_2d_counts. Qed.

(** * Theorem 3.6: a neuron added to the last layer never lowers the average degree *)

Definition with_last_layer (layer : list (list Z * Z)) : network := {|
  inputs := 2;
  neurons := dense 0 [([-1; 0], 0); ([0; -1], 0); ([-1; -1], 2)] ++ dense 2 layer;
  box := []
|}.

Theorem before_counts : counts (with_last_layer [([2; 2; -1], 1)]) 11 17 (34 # 11).
Proof. run counter_monotone_deep_before. Qed.

Theorem after_counts : counts (with_last_layer [([2; 2; -1], 1); ([-1; 0; 1], 1)]) 13 20 (40 # 13).
Proof. run counter_monotone_deep_after. Qed.

Theorem theorem_3_6_fails : exists layer added before after,
  average_degree (with_last_layer layer) before /\
  average_degree (with_last_layer (layer ++ [added])) after /\ (after < before)%Q.
Proof.
  exists [([2; 2; -1], 1)], ([-1; 0; 1], 1), (34 # 11), (40 # 13).
  repeat split; [apply before_counts|apply after_counts].
Qed.
