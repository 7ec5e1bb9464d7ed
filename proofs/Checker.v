(** The checker of docs/certificate-format.md, as a function. *)

From Coq Require Import Bool List QArith ZArith.
From Crease Require Import Meaning.
Import ListNotations.
Local Open Scope Z_scope.

(** * Integer vectors. A missing entry is zero. *)

(** As a form, [c; a_0; a_1; ...] is the function c + a_0 x_0 + a_1 x_1 + ... *)
Definition vector := list Z.

Definition scale (c : Z) (u : vector) : vector := map (Z.mul c) u.

Fixpoint plus (u v : vector) : vector :=
  match u, v with
  | a :: u, b :: v => a + b :: plus u v
  | [], w | w, [] => w
  end.

Fixpoint dot (u v : vector) : Z :=
  match u, v with
  | a :: u, b :: v => a * b + dot u v
  | _, _ => 0
  end.

Definition basis (i : nat) : vector := repeat 0 i ++ [1].

(** A rational form: an integer one over a positive denominator. *)
Definition fraction := (vector * Z)%type.

Definition times (q : Q) '((u, a) : fraction) : fraction := (scale (Qnum q) u, Zpos (Qden q) * a).

Definition sum '((u, a) : fraction) '((v, b) : fraction) : fraction :=
  let g := Z.gcd a b in (plus (scale (b / g) u) (scale (a / g) v), b / g * a).

(** * The state: one node of the tree *)

(** What is known of a row on the node's cell. *)
Inductive condition := Free | Positive | Vanishing.
Definition row := (condition * vector)%type.

Record state := {
  rows : list row;
  decided : list (option sign);    (* by neuron *)
  forms : list (option fraction);  (* by signal: its value on the cell, once decided *)
  dim : nat
}.

Fixpoint store {T} (l : list (option T)) (i : nat) (v : T) : list (option T) :=
  match i with
  | O => Some v :: tl l
  | S i => hd None l :: store (tl l) i v
  end.

Fixpoint complete (l : list (option sign)) : option (list sign) :=
  match l with
  | [] => Some []
  | Some s :: l => option_map (cons s) (complete l)
  | None :: _ => None
  end.

Fixpoint weigh (known : list (option fraction)) (b : Q) (terms : list (nat * Q)) :=
  match terms with
  | [] => Some (times b ([1], 1))
  | (i, w) :: terms =>
      match nth i known None, weigh known b terms with
      | Some signal, Some rest => Some (sum (times w signal) rest)
      | _, _ => None
      end
  end.

(** An undecided neuron and its preactivation on the cell, if all that it reads is decided. *)
Definition ready (net : network) (st : state) (j : nat) : option (neuron * fraction) :=
  match nth_error (neurons net) j, nth j (decided st) None with
  | Some n, None => option_map (pair n) (weigh (forms st) (bias n) (weights n))
  | _, _ => None
  end.

Definition oriented (s : sign) (f : vector) : vector :=
  match s with Minus => scale (-1) f | _ => f end.

Definition row_for (s : sign) (f : vector) : row :=
  (match s with Zero => Vanishing | _ => Positive end, oriented s f).

Definition child net st j n (z : fraction) s (new_rows : list row) k : state := {|
  rows := rows st ++ new_rows;
  decided := store (decided st) j s;
  forms := store (forms st) (inputs net + j) (match s with Plus => z | _ => times (slope n) z end);
  dim := k
|}.

Definition wall (i : nat) (c : Q) : vector := plus [- Qnum c] (scale (Zpos (Qden c)) (basis (S i))).

Fixpoint walls (i : nat) (ranges : list (Q * Q)) : list row :=
  match ranges with
  | [] => []
  | (lo, hi) :: rest => row_for Plus (wall i lo) :: row_for Minus (wall i hi) :: walls (S i) rest
  end.

Definition root (net : network) : state :=
  let coordinates := map (fun i => basis (S i)) (seq 0 (inputs net)) in {|
  rows := (Positive, [1]) :: map (pair Free) coordinates ++ walls 0 (box net);
  decided := [];
  forms := map (fun u => Some (u, 1)) coordinates;
  dim := inputs net
|}.

Fixpoint feeds_forward (ns : list neuron) (next : nat) : bool :=
  match ns with
  | [] => true
  | n :: later => forallb (fun t => fst t <? next)%nat (weights n) && feeds_forward later (S next)
  end.

Definition well_formed (net : network) : bool :=
  feeds_forward (neurons net) (inputs net) && (length (box net) <=? inputs net)%nat &&
  forallb (fun '(lo, hi) => negb (Qle_bool hi lo)) (box net).

(** * Evidence *)

(** The sum of rows times multipliers, if no positive row has a negative one, and whether some
    positive row has a positive one. Free rows do not count. *)
Fixpoint farkas (rs : list row) (multipliers : list Z) : option (vector * bool) :=
  match rs, multipliers with
  | (c, r) :: rs, m :: multipliers =>
      match farkas rs multipliers, c with
      | None, _ => None
      | Some rest, Free => Some rest
      | Some (v, strict), Vanishing => Some (plus (scale m r) v, strict)
      | Some (v, strict), Positive =>
          if m <? 0 then None else Some (plus (scale m r) v, strict || (0 <? m))
      end
  | _, _ => Some ([], false)
  end.

Definition proves_sign (s : sign) (f : vector) (rs : list row) '((c, ms) : Z * list Z) : bool :=
  match farkas rs ms with
  | Some (v, strict) =>
      (0 <? c) && forallb (Z.eqb 0) (plus (scale (- c) (oriented s f)) v) &&
      match s with Zero => negb strict | _ => strict end
  | None => false
  end.

Definition allows (p : vector) '((c, r) : row) : bool :=
  match c with Free => true | Positive => 0 <=? dot r p | Vanishing => dot r p =? 0 end.

(** [p] is a point or a direction of the cell's closure at which [f] is positive. *)
Definition proves_reach (d : nat) (f : vector) (rs : list row) (p : vector) : bool :=
  (length p =? S d)%nat && (0 <=? hd 0 p) && forallb (allows p) rs && (0 <? dot f p).

(** * The walk *)

Inductive step :=
| Leaf
| Keep (s : sign) (j : nat) (names : list nat)
| Split (j : nat) (below above : list nat).

Definition leaf := (list sign * nat)%type.

(** Nothing is assumed of a solver, since its answers are checked. *)
Record solver := {
  express : list vector -> vector -> option (Z * list Z);
  meet : nat -> list vector -> vector -> option vector
}.

Section Walk.
  (** [next] reads the step at a place in the file, and [visit] is told each leaf. *)
  Context {place summary : Type}.
  Variables (next : place -> option (step * place)) (visit : summary -> leaf -> summary).
  Variables (solve : solver) (net : network) (min_dim : nat).

  Inductive verdict := Accepted (seen : summary) (rest : place) | Rejected (bad : place).

  Definition named (st : state) (names : list nat) : list row :=
    map (fun i => nth i (rows st) (Free, [])) names.

  Definition keeps st s f names : bool :=
    let rs := named st names in
    match express solve (map snd rs) (oriented s f) with
    | Some answer => proves_sign s f rs answer
    | None => false
    end.

  Definition reaches st f names : bool :=
    match meet solve (inputs net) (map snd (named st names)) f with
    | Some p => proves_reach (inputs net) f (rows st) p
    | None => false
    end.

  Definition andthen (v : verdict) (continue : summary -> place -> verdict) : verdict :=
    match v with Accepted seen rest => continue seen rest | Rejected bad => Rejected bad end.

  Fixpoint walk (depth : nat) (st : state) (seen : summary) (here : place) : verdict :=
    match depth, next here with
    | S depth, Some (Leaf, rest) =>
        match complete (decided st) with
        | Some s => if (length s =? length (neurons net))%nat
                    then Accepted (visit seen (s, dim st)) rest else Rejected here
        | None => Rejected here
        end
    | S depth, Some (Keep s j names, rest) =>
        match ready net st j with
        | Some (n, z) => if keeps st s (fst z) names
                         then walk depth (child net st j n z s [] (dim st)) seen rest
                         else Rejected here
        | None => Rejected here
        end
    | S depth, Some (Split j below above, rest) =>
        match ready net st j with
        | Some (n, z) =>
            let side s k := walk depth (child net st j n z s [row_for s (fst z)] k) in
            if reaches st (oriented Minus (fst z)) below && reaches st (fst z) above then
              andthen (side Minus (dim st) seen rest) (fun seen rest =>
              andthen (if (min_dim <=? pred (dim st))%nat then side Zero (pred (dim st)) seen rest
                       else Accepted seen rest) (side Plus (dim st)))
            else Rejected here
        | None => Rejected here
        end
    | _, _ => Rejected here
    end.

  Definition check (seen : summary) (start : place) : verdict :=
    if well_formed net && (min_dim <=? inputs net)%nat
    then walk (S (length (neurons net))) (root net) seen start
    else Rejected start.
End Walk.

(** Two summaries: the leaves themselves, and their number by dimension. *)
Definition list_leaves (seen : list leaf) (l : leaf) : list leaf := l :: seen.
Definition count_leaves (seen : vector) (l : leaf) : vector := plus (basis (snd l)) seen.
