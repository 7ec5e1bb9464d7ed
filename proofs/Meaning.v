(** What a network, a cell, a dimension and a property are. The theorems are stated with these
    definitions, so this is the file that a reader has to agree with. *)

From Coq Require Import List QArith Reals.
Import ListNotations.
Local Open Scope R_scope.

(** * Networks *)

(** Signals 0 to d-1 are the inputs, and signal d+j is the output of neuron j. A neuron reads
    earlier signals, each with a weight. The domain is all of R^d if [box] is empty. *)
Record neuron := { slope : Q; bias : Q; weights : list (nat * Q) }.
Record network := { inputs : nat; neurons : list neuron; box : list (Q * Q) }.

Inductive sign := Minus | Zero | Plus.

Definition sign_of (z : R) : sign :=
  if Rlt_dec 0 z then Plus else if Rlt_dec z 0 then Minus else Zero.

Definition weighted_sum (constant : Q) (terms : list (nat * Q)) (signal : nat -> R) : R :=
  fold_right (fun '(i, w) sum => Q2R w * signal i + sum) (Q2R constant) terms.

Definition preactivation (n : neuron) (signal : nat -> R) : R :=
  weighted_sum (bias n) (weights n) signal.

Definition activation (n : neuron) (z : R) : R := if Rlt_dec 0 z then z else Q2R (slope n) * z.

(** Runs the neurons [ns] in turn, the first of which writes signal [next]. *)
Fixpoint forward (ns : list neuron) (next : nat) (signal : nat -> R) : list sign :=
  match ns with
  | [] => []
  | n :: later =>
      let z := preactivation n signal in
      sign_of z :: forward later (S next) (fun i => if i =? next then activation n z else signal i)
  end.

(** The same pass, for the signals that it leaves. *)
Fixpoint signals (ns : list neuron) (next : nat) (signal : nat -> R) : nat -> R :=
  match ns with
  | [] => signal
  | n :: later => signals later (S next)
      (fun i => if i =? next then activation n (preactivation n signal) else signal i)
  end.

(** * Cells *)

(** A point of R^d is a sequence of reals that is zero from position d on. *)
Definition point := nat -> R.
Definition space (d : nat) (x : point) : Prop := forall i, (d <= i)%nat -> x i = 0.

Definition domain (net : network) (x : point) : Prop :=
  space (inputs net) x /\
  forall i lo hi, nth_error (box net) i = Some (lo, hi) -> Q2R lo < x i < Q2R hi.

Definition signs (net : network) (x : point) : list sign := forward (neurons net) (inputs net) x.

Definition cell (net : network) (s : list sign) (x : point) : Prop :=
  domain net x /\ signs net x = s.

(** [x] is interior to [C] within [A]. A region is a cell with an interior point in R^d. *)
Definition interior (A C : point -> Prop) (x : point) : Prop :=
  A x /\ exists eps, 0 < eps /\ forall y, A y -> (forall i, Rabs (y i - x i) <= eps) -> C y.

Definition region (net : network) (s : list sign) : Prop :=
  exists x, interior (space (inputs net)) (cell net s) x.

(** * Dimension *)

Definition move (x : point) (t : R) (y z : point) : point := fun i => x i + t * (y i - z i).

Definition affine (h : point -> R) : Prop :=
  forall x t y z, h (move x t y z) = h x + t * (h y - h z).

(** [C] has k+1 affinely independent points: one lies off a hyperplane that holds the others. *)
Fixpoint dimension_at_least (k : nat) (C : point -> Prop) : Prop :=
  match k with
  | O => exists x, C x
  | S k => exists h x, affine h /\ C x /\ h x <> 0 /\
                       dimension_at_least k (fun y => C y /\ h y = 0)
  end.

(** The empty set has no dimension. *)
Definition dimension (C : point -> Prop) (k : nat) : Prop :=
  dimension_at_least k C /\ ~ dimension_at_least (S k) C.

(** * Adjacency *)

(** [x] is an end of a segment in [C]. For a convex set, that is to be in its closure. *)
Definition borders (C : point -> Prop) (x : point) : Prop :=
  exists y eps, 0 < eps /\ forall t, 0 < t <= eps -> C (move x t y x).

Definition face (net : network) (s r : list sign) : Prop :=
  forall x, cell net s x -> borders (cell net r) x.

(** Two regions that share a cell of dimension d-1. *)
Definition adjacent (net : network) '((a, b) : list sign * list sign) : Prop :=
  region net a /\ region net b /\ a <> b /\
  exists s, dimension (cell net s) (inputs net - 1) /\ face net s a /\ face net s b.

(** * Counting *)

(** Exactly [n] things have the property [P]. *)
Definition number_of {T} (P : T -> Prop) (n : Z) : Prop :=
  exists l, NoDup l /\ (forall s, In s l <-> P s) /\ Z.of_nat (length l) = n.

(** N_k = n. *)
Definition cell_count (net : network) (k : nat) (n : Z) : Prop :=
  number_of (fun s => dimension (cell net s) k) n.

(** The regions' degrees add up to the number of ordered pairs that are adjacent. *)
Definition average_degree (net : network) (average : Q) : Prop :=
  exists pairs regions, number_of (adjacent net) pairs /\ number_of (region net) regions /\
                        (average == inject_Z pairs / inject_Z regions)%Q.

(** * Genericity and depth *)

Definition zeros (s : list sign) : nat :=
  length (filter (fun v => match v with Zero => true | _ => false end) s).

Definition generic (net : network) : Prop :=
  forall s k, dimension (cell net s) k -> (zeros s + k = inputs net)%nat.

(** The signals can be put in layers, with the neurons in layers 1 to [depth], so that each neuron
    reads only layers before its own. *)
Definition depth_at_most (net : network) (depth : nat) : Prop :=
  exists layer : nat -> nat, forall j n, nth_error (neurons net) j = Some n ->
    (1 <= layer (inputs net + j) <= depth)%nat /\
    forall i w, In (i, w) (weights n) -> (layer i < layer (inputs net + j))%nat.

(** * Properties *)

(** An output of the network is a further neuron of slope 1, which passes its preactivation on.
    An inequality says of a weighted sum of signals that it is > 0, or that it is >= 0. *)
Record inequality := { is_strict : bool; constant : Q; terms : list (nat * Q) }.

Definition meets (signal : nat -> R) (c : inequality) : Prop :=
  let z := weighted_sum (constant c) (terms c) signal in if is_strict c then 0 < z else 0 <= z.

(** A part has a closed box, or no ranges for all of R^d, and cases: each is a conjunction. *)
Record part := { ranges : list (Q * Q); cases : list (list inequality) }.

Definition in_closed_box (ranges : list (Q * Q)) (x : point) : Prop :=
  forall i lo hi, nth_error ranges i = Some (lo, hi) -> Q2R lo <= x i <= Q2R hi.

(** [x] meets some case of some part. The network's own [box] plays no role. *)
Definition has_property (net : network) (property : list part) (x : point) : Prop :=
  exists p case, In p property /\ in_closed_box (ranges p) x /\ In case (cases p) /\
                 Forall (meets (signals (neurons net) (inputs net) x)) case.
