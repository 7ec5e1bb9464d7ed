(** With its signs frozen a network is affine. That describes a cell and its faces. *)

From Coq Require Import List Reals Lra Lia FunctionalExtensionality.
From Crease Require Import Meaning Geometry Evidence Nodes.
Import ListNotations.
Local Open Scope R_scope.

(** * For all small t > 0 *)

Definition soon (P : R -> Prop) : Prop := exists eps, 0 < eps /\ forall t, 0 < t <= eps -> P t.

Lemma soon_always (P : R -> Prop) : (forall t, P t) -> soon P.
Proof. exists 1. split; [lra|auto]. Qed.

Lemma soon_both (P Q T : R -> Prop) : soon P -> soon Q -> (forall t, P t -> Q t -> T t) -> soon T.
Proof.
  intros (a & Ha & HP) (b & Hb & HQ) H. exists (Rmin a b). split; [now apply Rmin_pos|].
  pose proof (Rmin_l a b). pose proof (Rmin_r a b). intros t ?. apply H; [apply HP|apply HQ]; lra.
Qed.

Lemma soon_together (P Q : R -> Prop) : soon P -> soon Q -> exists t, 0 < t /\ P t /\ Q t.
Proof.
  intros HP HQ. destruct (soon_both P Q (fun t => P t /\ Q t)) as (t & Ht & H); auto.
  exists t. split; [|apply H]; lra.
Qed.

Lemma soon_all n (P : nat -> R -> Prop) :
  (forall j, soon (P j)) -> soon (fun t => forall j, (j < n)%nat -> P j t).
Proof.
  intro H. induction n as [|n IH]; [apply soon_always; lia|].
  apply (soon_both _ _ _ IH (H n)). intros t Hless Hn j Hj.
  destruct (Nat.eq_dec j n) as [->|]; [trivial|apply Hless; lia].
Qed.

Lemma soon_positive a b : 0 < a -> soon (fun t => 0 < a + t * b).
Proof.
  intro Ha. pose proof (Rabs_pos b). set (eps := a / (Rabs b + 1)).
  assert (eps * (Rabs b + 1) = a) by (unfold eps; field; lra).
  exists eps. split; [nra|]. intros t ?. split_Rabs; nra.
Qed.

Definition first_sign (a b : R) : sign := match sign_of a with Zero => sign_of b | s => s end.

Lemma soon_sign a b : soon (fun t => sign_of (a + t * (b - a)) = first_sign a b).
Proof.
  unfold first_sign. destruct (sign_of a) eqn:Ha; apply sign_of_iff in Ha.
  - destruct (soon_positive (- a) (a - b)) as (eps & ? & Hsoon); [lra|].
    exists eps. split; [trivial|]. intros t ?%Hsoon. apply sign_of_iff. lra.
  - exists 1. split; [lra|]. intros t ?. apply sign_of_iff.
    destruct (sign_of b) eqn:Hb; apply sign_of_iff in Hb; nra.
  - destruct (soon_positive a (b - a) Ha) as (eps & ? & Hsoon).
    exists eps. split; [trivial|]. intros t ?%Hsoon. now apply sign_of_iff.
Qed.

(** * The forward pass with frozen signs *)

Definition gain (n : neuron) (s : sign) : R := match s with Plus => 1 | _ => Q2R (slope n) end.
Definition write (next : nat) (v : R) (signal : point) : point :=
  fun i => if i =? next then v else signal i.

Fixpoint frozen (ns : list neuron) (next : nat) (r : list sign) (signal : point) : list R :=
  match ns with
  | [] => []
  | n :: later => let z := preactivation n signal in
      z :: frozen later (S next) (tl r) (write next (gain n (hd Zero r) * z) signal)
  end.

Definition at_ (s : list sign) (j : nat) : sign := nth j s Zero.

(** [s] is [r] with more zeros. *)
Definition below (s r : list sign) : Prop := forall j, at_ s j = Zero \/ at_ s j = at_ r j.

Lemma below_cons v s r : below (v :: s) r -> (v = Zero \/ v = hd Zero r) /\ below s (tl r).
Proof.
  intro H. split; [now destruct r; apply (H O)|]. intro j. specialize (H (S j)).
  destruct r; [now destruct j|trivial].
Qed.

Lemma activation_gain n z s : sign_of z = Zero \/ sign_of z = s -> activation n z = gain n s * z.
Proof.
  rewrite !sign_of_iff. unfold activation. destruct s, (Rlt_dec 0 z); simpl; intros [|]; nra.
Qed.

Lemma forward_frozen ns : forall next r x,
  below (forward ns next x) r \/ below (map sign_of (frozen ns next r x)) r ->
  forward ns next x = map sign_of (frozen ns next r x).
Proof.
  induction ns as [|n ns IH]; intros next r x; [trivial|]. simpl.
  intros [[Hz H]%below_cons|[Hz H]%below_cons]; f_equal; rewrite (activation_gain _ _ _ Hz) in *;
    apply IH; auto.
Qed.

Lemma preactivation_affine n : affine (preactivation n).
Proof.
  intros x t y z. unfold preactivation, weighted_sum.
  induction (weights n) as [|[i w] terms IH]; simpl; [|rewrite IH; unfold move]; ring.
Qed.

Lemma write_move n next c x t y z : let step p := write next (c * preactivation n p) p in
  step (move x t y z) = move (step x) t (step y) (step z).
Proof.
  simpl. rewrite preactivation_affine. extensionality i. unfold write, move.
  destruct (i =? next); ring.
Qed.

Lemma frozen_affine ns : forall next r j, affine (fun x => nth j (frozen ns next r x) 0).
Proof.
  induction ns as [|n ns IH]; intros next r [|j] x t y z; simpl; try ring.
  - apply preactivation_affine.
  - rewrite write_move. apply IH.
Qed.

Lemma frozen_length ns : forall next r x, length (frozen ns next r x) = length ns.
Proof. induction ns; simpl; auto. Qed.

(** Along a ray from a point, the signs soon stay the same. *)
Lemma forward_soon ns :
  forall next x p, exists r, soon (fun t => forward ns next (move x t p x) = r).
Proof.
  induction ns as [|n ns IH]; intros next x p; [exists []; now apply soon_always|].
  set (s := first_sign (preactivation n x) (preactivation n p)).
  set (step y := write next (gain n s * preactivation n y) y).
  destruct (IH (S next) (step x) (step p)) as [r Hr]. exists (s :: r).
  apply (soon_both _ _ _ (soon_sign (preactivation n x) (preactivation n p)) Hr). intros t Hs <-.
  rewrite <- preactivation_affine in Hs. simpl. f_equal; [trivial|].
  rewrite (activation_gain _ _ s) by auto. f_equal. apply write_move.
Qed.

Section Pieces.
  Variable net : network.

  (** Neuron j as an affine function, on the cell [r] and its faces. *)
  Definition piece (r : list sign) (j : nat) (x : point) : R :=
    nth j (frozen (neurons net) (inputs net) r x) 0.

  Lemma piece_affine r j : affine (piece r j).
  Proof. apply frozen_affine. Qed.

  Lemma at_frozen r x j :
    at_ (map sign_of (frozen (neurons net) (inputs net) r x)) j = sign_of (piece r j x).
  Proof. unfold at_. rewrite <- (proj2 (sign_of_iff 0 Zero) eq_refl) at 1. apply map_nth. Qed.

  Lemma piece_sign s r x j : cell net s x -> below s r -> sign_of (piece r j x) = at_ s j.
  Proof. intros [_ <-] H. rewrite <- at_frozen, <- forward_frozen; auto. Qed.

  Lemma below_refl r : below r r.
  Proof. now right. Qed.

  Lemma domain_soon x p : domain net x -> space (inputs net) p ->
    soon (fun t => domain net (move x t p x)).
  Proof.
    intros [Hx Hbox] Hp.
    destruct (soon_all (length (box net)) (fun i t => forall lo hi,
      nth_error (box net) i = Some (lo, hi) -> Q2R lo < move x t p x i < Q2R hi))
        as (eps & ? & Hall).
    - intro i. destruct (nth_error (box net) i) as [[lo hi]|] eqn:E; [|now apply soon_always].
      apply Hbox in E.
      apply (soon_both _ _ _ (soon_positive (x i - Q2R lo) (p i - x i) ltac:(lra))
                             (soon_positive (Q2R hi - x i) (x i - p i) ltac:(lra))).
      intros t ? ? ? ? [= <- <-]. unfold move. lra.
    - exists eps. split; [trivial|]. intros t Ht. split; [now apply space_flat|].
      intros i lo hi E. apply (Hall t Ht); [|trivial]. apply nth_error_Some. congruence.
  Qed.

  (** A cell that a ray from [x] soon lies in has the signs of [x], and more. *)
  Lemma leaves_to x p r : soon (fun t => cell net r (move x t p x)) -> below (signs net x) r.
  Proof.
    intro Hr. enough (H : below (map sign_of (frozen (neurons net) (inputs net) r x)) r).
    { unfold signs. rewrite (forward_frozen _ _ r); auto. }
    intro j. rewrite at_frozen.
    destruct (soon_together _ _ Hr (soon_sign (piece r j x) (piece r j p))) as (t & _ & Hcell & E).
    rewrite <- piece_affine, (piece_sign _ _ _ _ Hcell (below_refl r)) in E. rewrite E.
    unfold first_sign. destruct (sign_of (piece r j x)); auto.
  Qed.

  (** A ray from a face of [r] enters [r] if it takes the vanishing neurons the right way. *)
  Lemma enters s r x p q : cell net s x -> cell net r q -> below s r -> space (inputs net) p ->
    (forall j, at_ s j = Zero -> sign_of (piece r j p) = at_ r j) ->
    soon (fun t => cell net r (move x t p x)).
  Proof.
    intros Hx [_ Hq] Hbelow Hp Hzeros.
    apply (soon_both _ _ _ (domain_soon x p (proj1 Hx) Hp)
             (soon_all (length r) _ (fun j => soon_sign (piece r j x) (piece r j p)))).
    intros t Hdomain Hsigns. split; [trivial|].
    enough (E : map sign_of (frozen (neurons net) (inputs net) r (move x t p x)) = r).
    { unfold signs. rewrite (forward_frozen _ _ r); rewrite ?E; auto using below_refl. }
    assert (Hlength : length r = length (neurons net)) by (rewrite <- Hq; apply forward_length).
    apply (nth_ext _ _ Zero Zero); rewrite map_length, frozen_length, <- Hlength; [trivial|].
    intros j Hj. change (nth j ?l Zero) with (at_ l j).
    rewrite at_frozen, piece_affine, Hsigns by trivial.
    unfold first_sign. rewrite (piece_sign _ _ _ _ Hx Hbelow).
    specialize (Hzeros j). destruct (Hbelow j), (at_ s j); auto; easy.
  Qed.

  Lemma face_iff s r x : cell net s x -> face net s r <-> (exists q, cell net r q) /\ below s r.
  Proof.
    intro Hx. split.
    - intro H. destruct (H x Hx) as [p Hsoon]. split.
      + destruct (soon_together _ _ Hsoon Hsoon) as (t & _ & ? & _). eauto.
      + rewrite <- (proj2 Hx). apply (leaves_to _ _ _ Hsoon).
    - intros [[q Hq] Hbelow] y Hy. exists q. apply (enters s r y q q); trivial; [apply Hq|].
      intros j _. apply (piece_sign _ _ _ _ Hq (below_refl r)).
  Qed.

  (** A cell has full dimension if its zero neurons give it no equation. *)
  Lemma full_dimension r x : cell net r x ->
    (forall j p, at_ r j = Zero -> space (inputs net) p -> piece r j p = 0) ->
    dimension (cell net r) (inputs net).
  Proof.
    intros Hx Hzeros. split.
    - apply (at_least_radial x _ (space (inputs net)));
        [apply space_flat|apply Hx| |apply dimension_space].
      intros p Hp. destruct (enters r r x p x) as (t & ? & H1); auto using below_refl.
      + intros j E. rewrite E. now apply sign_of_iff, Hzeros.
      + exists t. split; [|apply H1]; lra.
    - intros H%(at_least_space (inputs net)); [lia|]. now intros y [[] _].
  Qed.
End Pieces.
