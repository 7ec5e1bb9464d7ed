(** Networks of three inputs whose graph is a cube, so that the bound of Degree.v is attained. Coq
    runs the checker itself, as in Counterexamples.v. *)

From Coq Require Import List QArith ZArith.
From Crease Require Import Meaning Counterexamples Steps.
Import ListNotations.
Local Open Scope Z_scope.

Fixpoint choose (n k : nat) : Z :=
  match n, k with
  | _, O => 1
  | O, S _ => 0
  | S n, S k' => choose n k' + choose n k
  end.

Definition absolute (b : Z) (ws : list (nat * Z)) : neuron :=
  {| slope := -1; bias := inject_Z b; weights := map (fun '(i, w) => (i, inject_Z w)) ws |}.

(** With n = order + 1, neuron i has the preactivation y_(order-i). The first three are the inputs,
    y_n is 1, and the others are y_j = -K * sum over k > j of (-1)^k C(k-2, j-1) |y_k|. *)
Definition cube (order : nat) (K : Z) : network :=
  let coefficient j k := - K * (-1) ^ Z.of_nat k * choose (k - 2) (j - 1) in
  let y i := absolute (coefficient (order - i) (order + 1))%nat
               (map (fun h => (3 + h, coefficient (order - i) (order - h))%nat) (seq 0 i)) in
  {| inputs := 3;
     neurons := map (fun i => absolute 0 [(i, 1)]) (seq 0 3) ++ map y (seq 3 (order - 3));
     box := [] |}.

Theorem cube_7_counts : counts (cube 7 16) 128 448 7.
Proof. run cube_graph_7. Qed.

(** The network of [crease random --family cube --inputs 3 --hidden 10]. *)
Theorem cube_10_counts : counts (cube 10 (2 ^ 11)) 1024 5120 10.
Proof. run cube_10. Qed.
