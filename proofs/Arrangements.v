(** Any N regions of an arrangement of hyperplanes in d dimensions make at most 2dN ordered pairs
    that differ in one sign. The proof deletes a hyperplane, and restricts to it. *)

From Coq Require Import Bool List FinFun Reals Lra Lia.
From Crease Require Import Meaning Evidence Geometry Pieces Soundness.
Import ListNotations.
Local Open Scope nat_scope.

(** * Sets of sign sequences without zeros *)

Definition family := list sign -> bool.

Definition after (v : sign) (P : family) : family := fun s => P (v :: s).
Definition both (P Q : family) : family := fun s => P s && Q s.
Definition either (P Q : family) : family := fun s => P s || Q s.

Fixpoint members (n : nat) (P : family) : list (list sign) :=
  match n with
  | O => if P [] then [[]] else []
  | S n => map (cons Plus) (members n (after Plus P)) ++
           map (cons Minus) (members n (after Minus P))
  end.

Definition shift {T} (f : nat -> T) : nat -> T := fun j => f (S j).

(** The ordered pairs of members that differ in one position, which is marked. *)
Fixpoint flips (n : nat) (marked : nat -> bool) (P : family) : list (list sign * list sign) :=
  match n with
  | O => []
  | S n =>
      let within v :=
        map (fun p => (v :: fst p, v :: snd p)) (flips n (shift marked) (after v P)) in
      let across v w :=
        map (fun s => (v :: s, w :: s)) (members n (both (after Plus P) (after Minus P))) in
      within Plus ++ within Minus ++ if marked O then across Plus Minus ++ across Minus Plus else []
  end.

Lemma in_members n : forall P s, In s (members n P) <-> length s = n /\ ~ In Zero s /\ P s = true.
Proof.
  induction n as [|n IH]; intros P s; simpl.
  - destruct s, (P []) eqn:E; simpl; intuition congruence.
  - rewrite in_app_iff, !in_map_iff. split.
    + intros [(t & <- & H%IH)|(t & <- & H%IH)]; simpl; intuition congruence.
    + destruct s as [|[] t]; simpl; intros (? & ? & ?); [easy|right|tauto|left]; exists t;
        rewrite IH; intuition.
Qed.

Lemma members_once n : forall P, NoDup (members n P).
Proof.
  induction n as [|n IH]; intro P; simpl; [destruct (P []); now repeat constructor|].
  apply NoDup_append; try (apply Injective_map_NoDup; [now intros ? ? [= ]|trivial]).
  intros ? (s & <- & _)%in_map_iff (t & [= ] & _)%in_map_iff.
Qed.

Inductive differ_at : nat -> list sign -> list sign -> Prop :=
| differ_here v w s : v <> w -> differ_at 0 (v :: s) (w :: s)
| differ_later j v s t : differ_at j s t -> differ_at (S j) (v :: s) (v :: t).

Lemma in_flips j a b : differ_at j a b -> forall n marked P, marked j = true ->
  In a (members n P) -> In b (members n P) -> In (a, b) (flips n marked P).
Proof.
  induction 1 as [v w s Hvw|j v s t _ IH]; intros [|n] marked P Hj;
    intros (? & Ha & Pa)%in_members (? & Hb & Pb)%in_members; try easy; cbn [flips];
    rewrite !in_app_iff; simpl in *.
  - assert (Hs : In s (members n (both (after Plus P) (after Minus P)))).
    { apply in_members. unfold both, after. rewrite andb_true_iff. destruct v, w; intuition. }
    rewrite Hj, in_app_iff, !in_map_iff. destruct v, w; try tauto; eauto 6.
  - assert (Hs : In (s, t) (flips n (shift marked) (after v P))).
    { apply IH; trivial; apply in_members; intuition. }
    rewrite !in_map_iff. destruct v; [right; left|tauto|left]; now exists (s, t).
Qed.

(** * Counting them *)

Fixpoint size (n : nat) (P : family) : nat :=
  match n with O => Nat.b2n (P []) | S n => size n (after Plus P) + size n (after Minus P) end.

Fixpoint edges (n : nat) (marked : nat -> bool) (P : family) : nat :=
  match n with
  | O => 0
  | S n => edges n (shift marked) (after Plus P) + edges n (shift marked) (after Minus P) +
           if marked O then size n (both (after Plus P) (after Minus P)) else 0
  end.

Lemma members_length n : forall P, length (members n P) = size n P.
Proof.
  induction n as [|n IH]; intro P; simpl; [now destruct (P [])|].
  now rewrite app_length, !map_length, !IH.
Qed.

Lemma flips_length n : forall marked P, length (flips n marked P) = 2 * edges n marked P.
Proof.
  induction n as [|n IH]; intros marked P; [trivial|]. cbn [flips edges].
  destruct (marked O); rewrite !app_length, !map_length, !IH, ?members_length; simpl; lia.
Qed.

Lemma size_pointwise n : forall P Q U V,
  (forall s, Nat.b2n (P s) + Nat.b2n (Q s) <= Nat.b2n (U s) + Nat.b2n (V s)) ->
  size n P + size n Q <= size n U + size n V.
Proof.
  induction n as [|n IH]; intros P Q U V H; [apply H|]. simpl.
  pose proof (fun v => IH (after v P) (after v Q) (after v U) (after v V)
                          (fun s => H (v :: s))) as E.
  pose proof (E Plus). pose proof (E Minus). lia.
Qed.

Lemma size_merge n P Q : size n P + size n Q = size n (either P Q) + size n (both P Q).
Proof.
  apply Nat.le_antisymm; apply size_pointwise; intro s; unfold either, both;
    now destruct (P s), (Q s).
Qed.

Lemma edges_merge n : forall marked P Q,
  edges n marked P + edges n marked Q <= edges n marked (either P Q) + edges n marked (both P Q).
Proof.
  induction n as [|n IH]; intros marked P Q; [trivial|]. cbn [edges].
  change (after ?v (either P Q)) with (either (after v P) (after v Q)).
  change (after ?v (both P Q)) with (both (after v P) (after v Q)).
  generalize (after Plus P) (after Plus Q) (after Minus P) (after Minus Q). intros A B C D.
  pose proof (IH (shift marked) A B). pose proof (IH (shift marked) C D).
  enough (size n (both A C) + size n (both B D) <=
          size n (both (either A B) (either C D)) + size n (both (both A B) (both C D)))
    by (destruct (marked O); lia).
  apply size_pointwise. intro s. unfold either, both.
  destruct (A s), (B s), (C s), (D s); simpl; lia.
Qed.

(** * The arrangement *)

(** [s] with zeros in the marked positions. *)
Fixpoint unmarked (marked : nat -> bool) (s : list sign) : list sign :=
  match s with [] => [] | v :: s => (if marked O then Zero else v) :: unmarked (shift marked) s end.

(** Each choice [u] of the unmarked signs has an arrangement of its own: the functions [h u j], for
    marked [j], on the flat [A u] of dimension below [k]. The members are regions of theirs. *)
Record realises marked (k : nat) (P : family) A (h : list sign -> nat -> point -> R) : Prop := {
  flats : forall u, flat (A u) /\ ~ dimension_at_least k (A u);
  functions : forall u j, affine (h u j);
  points : forall s, P s = true -> let u := unmarked marked s in
    exists x, A u x /\ forall j, marked j = true -> sign_of (h u j x) = at_ s j
}.

Lemma realises_deletion marked k P Q A h w : realises marked k P A h ->
  (forall s, Q s = true -> exists v, P (v :: s) = true /\ w = if marked O then Zero else v) ->
  realises (shift marked) k Q (fun u => A (w :: u)) (fun u => shift (h (w :: u))).
Proof.
  intros H HQ. split; [intro; apply H|intros; apply H|].
  intros s (v & (x & ? & Hx)%(points _ _ _ _ _ H) & ->)%HQ. exists x. split; [trivial|].
  intro j. apply (Hx (S j)).
Qed.

(** A segment between regions on either side of the first hyperplane meets it. *)
Lemma realises_restriction marked k P A h : realises marked k P A h -> marked O = true ->
  let first u := h (Zero :: u) O in
  realises (shift marked) (pred k) (both (after Plus P) (after Minus P))
    (fun u x => section (A (Zero :: u)) (first u) x /\
                exists y, A (Zero :: u) y /\ first u y <> 0%R)
    (fun u => shift (h (Zero :: u))).
Proof.
  intros [Hflat Haffine Hpoints] Hmarked first. split; [intro u; split|intros; apply Haffine|].
  - intros x t y z [? ?] [? _] [? _]. split; [|trivial].
    apply section_flat; trivial; [apply Hflat|apply Haffine].
  - intro Hdim. destruct (at_least_point _ _ Hdim) as (_ & _ & y & ? & ?).
    apply (proj2 (Hflat (Zero :: u))). destruct k; [now exists y|]. exists (first u), y.
    repeat split; trivial; [apply Haffine|]. apply (at_least_subset _ _ _ Hdim). now intros x [].
  - intros s [(y & Ay & Hy)%Hpoints (x & Ax & Hx)%Hpoints]%andb_true_iff u.
    cbn [unmarked] in *. rewrite Hmarked in *. fold u in Ax, Ay, Hx, Hy.
    assert (first u x < 0)%R by now apply (sign_of_iff _ Minus), (Hx O).
    assert (0 < first u y)%R by now apply (sign_of_iff _ Plus), (Hy O).
    set (t := (- first u x / (first u y - first u x))%R).
    assert (t * (first u y - first u x) = - first u x)%R by (unfold t; field; lra).
    assert (0 < t < 1)%R by nra. exists (move x t y x). repeat split.
    + now apply Hflat.
    + unfold first in *. rewrite Haffine. lra.
    + exists y. split; [trivial|lra].
    + intros j Hj. specialize (Hx (S j) Hj). specialize (Hy (S j) Hj). unfold shift, at_ in *.
      simpl in Hx, Hy. rewrite sign_of_iff, Haffine in *. destruct (nth j s Zero); nra.
Qed.

Theorem edges_at_most n : forall marked k P A h, realises marked k P A h ->
  edges n marked P + size n P <= k * size n P.
Proof.
  induction n as [|n IH]; intros marked k P A h H; cbn [edges size].
  { destruct (P []) eqn:E, k; simpl; try lia. destruct (points _ _ _ _ _ H _ E) as (x & Hx & _).
    elim (proj2 (flats _ _ _ _ _ H [])). now exists x. }
  destruct (marked O) eqn:Hmarked.
  - pose proof (IH _ _ _ _ _ (realises_restriction _ _ _ _ _ H Hmarked)).
    apply (realises_deletion _ _ _ (either (after Plus P) (after Minus P)) _ _ Zero), IH in H.
    + pose proof (edges_merge n (shift marked) (after Plus P) (after Minus P)).
      rewrite size_merge. destruct k; simpl in *; lia.
    + rewrite Hmarked. intros s [|]%orb_true_iff; eauto.
  - assert (E : forall v,
      edges n (shift marked) (after v P) + size n (after v P) <= k * size n (after v P)).
    { intro v. eapply IH, (realises_deletion _ _ _ _ _ _ v H). rewrite Hmarked. eauto. }
    pose proof (E Plus). pose proof (E Minus). lia.
Qed.
