(** The checker of docs/property-certificate-format.md, as a function. *)

From Coq Require Import Bool List QArith ZArith.
From Crease Require Import Meaning Checker.
Import ListNotations.
Local Open Scope Z_scope.

(** * The state: one closed cell *)

(** A form that is >= 0 on the cell, and whether it is even > 0. *)
Definition fact := (bool * vector)%type.

Record node := {
  facts : list fact;
  known : list (option fraction)  (* by signal: its value on the cell, once decided *)
}.

Definition input_form (ranges : list (Q * Q)) (i : nat) : fraction :=
  match nth_error ranges i with
  | Some (lo, hi) => if Qeq_bool lo hi then times lo ([1], 1) else (basis (S i), 1)
  | None => (basis (S i), 1)
  end.

Fixpoint closed_walls (i : nat) (ranges : list (Q * Q)) : list fact :=
  match ranges with
  | [] => []
  | (lo, hi) :: rest =>
      (if Qeq_bool lo hi then [] else [(false, wall i lo); (false, scale (-1) (wall i hi))]) ++
      closed_walls (S i) rest
  end.

Definition first_node (net : network) (ranges : list (Q * Q)) : node := {|
  facts := (true, [1]) :: closed_walls 0 ranges;
  known := map (fun i => Some (input_form ranges i)) (seq 0 (inputs net))
|}.

Inductive side := Off | On.

Definition towards (s : side) (f : vector) : vector :=
  match s with Off => scale (-1) f | On => f end.

(** * Evidence *)

Fixpoint combination (rs : list vector) (multipliers : list Z) : vector :=
  match rs, multipliers with
  | r :: rs, m :: multipliers => plus (scale m r) (combination rs multipliers)
  | _, _ => []
  end.

Definition fact_at (fs : list fact) (i : nat) : fact := nth i fs (false, []).

(** A positive multiple of [g] is a combination of the named facts with no negative multiplier. *)
Definition bounds (solve : solver) (fs : list fact) (names : list nat) (g : vector) : bool :=
  let rs := map (fun i => snd (fact_at fs i)) names in
  match express solve rs g with
  | Some (c, ms) => (0 <? c) && forallb (Z.leb 0) ms &&
                    forallb (Z.eqb 0) (plus (scale (- c) g) (combination rs ms))
  | None => false
  end.

Fixpoint assume (forms : list (option fraction)) (case : list inequality) : option (list fact) :=
  match case with
  | [] => Some []
  | c :: case =>
      match weigh forms (constant c) (terms c), assume forms case with
      | Some f, Some rest => Some ((is_strict c, fst f) :: rest)
      | _, _ => None
      end
  end.

(** With the case assumed, the first fact named is > 0 and the others show that it is <= 0. *)
Definition refutes_case (solve : solver) (st : node) (case : list inequality) names : bool :=
  match assume (known st) case, names with
  | Some assumed, first :: others =>
      let fs := facts st ++ assumed in
      fst (fact_at fs first) && bounds solve fs others (scale (-1) (snd (fact_at fs first)))
  | _, _ => false
  end.

Fixpoint refutes_cases solve st (cases : list (list inequality)) (lists : list (list nat)) : bool :=
  match cases, lists with
  | [], [] => true
  | case :: cases, names :: lists =>
      refutes_case solve st case names && refutes_cases solve st cases lists
  | _, _ => false
  end.

(** * The walk *)

Inductive deduction :=
| Stays (s : side) (j : nat) (names : list nat)
| Branches (j : nat)
| Refutes (lists : list (list nat)).

Section Walk.
  Context {place : Type}.
  Variables (next : place -> option (deduction * place)) (solve : solver) (net : network).

  (** The number of neurons that come before the outputs. *)
  Variable hidden : nat.

  (** An undecided neuron and its preactivation on the cell, if all that it reads is decided. *)
  Definition awaits (st : node) (j : nat) : option (neuron * fraction) :=
    match nth_error (neurons net) j, nth (inputs net + j) (known st) None with
    | Some n, None => option_map (pair n) (weigh (known st) (bias n) (weights n))
    | _, _ => None
    end.

  Definition decide (st : node) j n (z : fraction) (s : side) (new_facts : list fact) : node := {|
    facts := facts st ++ new_facts;
    known := store (known st) (inputs net + j) (match s with On => z | Off => times (slope n) z end)
  |}.

  (** A neuron of slope 1 is decided without evidence. *)
  Definition pass_on (st : node) (j : nat) : node :=
    match awaits st j with
    | Some (n, z) => if Qeq_bool (slope n) 1 then decide st j n z On [] else st
    | None => st
    end.

  Definition with_outputs (st : node) : node :=
    fold_left pass_on (seq hidden (length (neurons net) - hidden)) st.

  Fixpoint descend cases (undecided : nat) (st : node) (here : place) : @verdict place unit :=
    match undecided, next here with
    | O, Some (Refutes lists, rest) =>
        if refutes_cases solve (with_outputs st) cases lists then Accepted tt rest
        else Rejected here
    | S undecided, Some (Stays s j names, rest) =>
        match awaits st j with
        | Some (n, z) => if bounds solve (facts st) names (towards s (fst z))
                         then descend cases undecided (decide st j n z s []) rest
                         else Rejected here
        | None => Rejected here
        end
    | S undecided, Some (Branches j, rest) =>
        match awaits st j with
        | Some (n, z) =>
            let half s :=
              descend cases undecided (decide st j n z s [(false, towards s (fst z))]) in
            andthen (half Off rest) (fun _ => half On)
        | None => Rejected here
        end
    | _, _ => Rejected here
    end.

  Fixpoint refute_parts (property : list part) (here : place) : @verdict place unit :=
    match property with
    | [] => Accepted tt here
    | p :: property => andthen (descend (cases p) hidden (first_node net (ranges p)) here)
                               (fun _ => refute_parts property)
    end.

  Definition refute (property : list part) (start : place) : @verdict place unit :=
    if feeds_forward (neurons net) (inputs net) then refute_parts property start
    else Rejected start.
End Walk.
