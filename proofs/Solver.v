(** Finds multipliers and points for the checker. Nothing is proved here: a wrong answer can only
    make the checker reject. *)

From Coq Require Import List ZArith.
From Crease Require Import Checker.
Import ListNotations.
Local Open Scope Z_scope.

Fixpoint take_pivot (valued : list (Z * vector)) : option (Z * vector * list (Z * vector)) :=
  match valued with
  | [] => None
  | v :: rest =>
      if fst v =? 0
      then option_map (fun '(pivot, others) => (pivot, v :: others)) (take_pivot rest)
      else Some (v, rest)
  end.

(** From a basis of solutions, one of those that solve [equation] too. Dividing by the previous
    pivot is exact, as in Bareiss's elimination. *)
Definition impose '((solutions, previous) : list vector * Z) (equation : vector) :=
  match take_pivot (map (fun v => (dot equation v, v)) solutions) with
  | None => (solutions, previous)
  | Some (a, u, others) =>
      let reduce '(b, v) := map (fun e => e / previous) (plus (scale a v) (scale (- b) u)) in
      (map reduce others, a)
  end.

(** The solution in [n] unknowns that [f] is positive on, if the solutions form one line. *)
Definition kernel (n : nat) (equations : list vector) (f : vector) : option vector :=
  match fst (fold_left impose equations (map basis (seq 0 n), 1)) with
  | [v] => Some (plus (repeat 0 n) (if dot f v <? 0 then scale (-1) v else v))
  | _ => None
  end.

Definition transpose (columns : list vector) : list vector :=
  map (fun i => map (fun column => nth i column 0) columns)
      (seq 0 (list_max (map (@length Z) columns))).

Definition elimination : solver := {|
  express rs f :=
    match kernel (S (length rs)) (transpose (scale (-1) f :: rs)) [1] with
    | Some (c :: multipliers) => Some (c, multipliers)
    | _ => None
    end;
  meet d rs f := kernel (S d) rs f
|}.
