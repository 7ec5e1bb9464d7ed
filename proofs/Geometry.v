(** The dimension of a flat, of its section by a hyperplane, and of its open subsets. *)

From Coq Require Import Reals Lra Lia Classical FunctionalExtensionality.
From Crease Require Import Meaning.
Local Open Scope R_scope.

Definition flat (A : point -> Prop) : Prop :=
  forall x t y z, A x -> A y -> A z -> A (move x t y z).

Definition section (A : point -> Prop) (h : point -> R) : point -> Prop := fun y => A y /\ h y = 0.

Lemma space_flat d : flat (space d).
Proof. intros x t y z Hx Hy Hz i Hi. unfold move. rewrite Hx, Hy, Hz by assumption. ring. Qed.

Lemma section_flat A h : flat A -> affine h -> flat (section A h).
Proof.
  intros HA Hh x t y z [? Hx] [? Hy] [? Hz]. split; [now apply HA|].
  rewrite Hh, Hx, Hy, Hz. ring.
Qed.

Lemma affine_minus h c : affine h -> affine (fun x => h x - c).
Proof. intros Hh x t y z. rewrite Hh. ring. Qed.

Lemma at_least_subset k : forall C D : point -> Prop,
  dimension_at_least k C -> (forall x, C x -> D x) -> dimension_at_least k D.
Proof.
  induction k as [|k IH]; intros C D.
  - intros [x ?] ?. exists x. auto.
  - intros (h & x & ? & ? & ? & Hk) ?. exists h, x. repeat split; auto.
    apply (IH _ _ Hk). firstorder.
Qed.

Lemma at_least_le j k C : (j <= k)%nat -> dimension_at_least k C -> dimension_at_least j C.
Proof.
  induction 1 as [|k _ IH]; [trivial|]. intros (h & x & _ & _ & _ & Hk).
  apply IH, (at_least_subset _ _ _ Hk). tauto.
Qed.

Lemma dimension_bound C j k : dimension C k -> dimension_at_least j C -> (j <= k)%nat.
Proof.
  intros [_ Hk] Hj. destruct (le_lt_dec j k); [trivial|].
  elim Hk. now apply (at_least_le _ j).
Qed.

Lemma dimension_unique C j k : dimension C j -> dimension C k -> j = k.
Proof.
  intros Hj Hk. apply Nat.le_antisymm.
  - apply (dimension_bound C _ _ Hk), Hj.
  - apply (dimension_bound C _ _ Hj), Hk.
Qed.

Lemma dimension_same (C D : point -> Prop) k :
  dimension C k -> (forall x, C x <-> D x) -> dimension D k.
Proof.
  intros [Hk Hn] E. split; [|intro H; apply Hn]; eapply at_least_subset; eauto; apply E.
Qed.

Lemma at_least_translate a b k : forall C D : point -> Prop,
  dimension_at_least k C -> (forall x, C x -> D (move x 1 a b)) -> dimension_at_least k D.
Proof.
  induction k as [|k IH]; intros C D.
  - intros [x ?] ?. exists (move x 1 a b). auto.
  - intros (h & x & Hh & ? & ? & Hk) ?.
    exists (fun y => h y - (h a - h b)), (move x 1 a b).
    repeat split; [now apply affine_minus|auto|rewrite Hh; lra|].
    apply (IH _ _ Hk). intros y [? ?]. split; [auto|rewrite Hh; lra].
Qed.

Lemma at_least_point k C : dimension_at_least k C -> exists x, C x.
Proof. apply (at_least_le 0). lia. Qed.

(** The hyperplane that shows the dimension of a flat can be laid through any of its points. *)
Lemma at_least_through A k z : flat A -> A z -> dimension_at_least (S k) A ->
  exists h p, affine h /\ A p /\ h p <> 0 /\ h z = 0 /\ dimension_at_least k (section A h).
Proof.
  intros HA Hz (h & p & Hh & Hp & Hhp & Hk).
  destruct (at_least_point _ _ Hk) as (q & Hq & Hhq).
  exists (fun y => h y - h z), (move p 1 z q).
  repeat split; [now apply affine_minus|now apply HA|rewrite Hh; lra|ring|].
  apply (at_least_translate z q _ _ _ Hk). intros y [? ?]. split; [now apply HA|rewrite Hh; lra].
Qed.

(** A hyperplane that meets a flat takes at most one dimension from it. *)
Lemma at_least_section f z k : affine f -> f z = 0 -> forall A, flat A -> A z ->
  dimension_at_least (S k) A -> dimension_at_least k (section A f).
Proof.
  intros Hf Hfz. induction k as [|k IH]; intros A HA Hz Hdim; [now exists z|].
  destruct (at_least_through _ _ _ HA Hz Hdim) as (h & p & Hh & Hp & Hhp & Hhz & Hk).
  destruct (classic (exists q, section A h q /\ f q <> 0)) as [(q & [Hq Hhq] & Hfq)|Hnone].
  - exists h, (move p (- f p / f q) q z). repeat split; [trivial|now apply HA| | |].
    + rewrite Hf, Hfz. now field.
    + rewrite Hh, Hhq, Hhz. lra.
    + eapply at_least_subset; [apply (IH (section A h)); try easy; now apply section_flat|].
      unfold section. tauto.
  - apply (at_least_subset _ _ _ Hk). intros y Hy. split; [apply Hy|].
    apply NNPP. intro. apply Hnone. now exists y.
Qed.

Lemma dimension_section A f z p k : flat A -> affine f -> A z -> f z = 0 -> A p -> f p <> 0 ->
  dimension A k -> exists j, k = S j /\ dimension (section A f) j.
Proof.
  intros HA Hf Hz Hfz Hp Hfp [Hk Hn]. destruct k as [|j].
  - elim Hn. exists f, p. repeat split; trivial. now exists z.
  - exists j. repeat split; [now apply (at_least_section f z)|].
    intro. apply Hn. now exists f, p.
Qed.

Lemma dimension_space d : dimension (space d) d.
Proof.
  induction d as [|d [Hd Hn]].
  - split; [now exists (fun _ => 0)|]. intros (h & x & _ & Hx & Hhx & y & Hy & Hhy).
    replace x with y in Hhx; [easy|]. extensionality i. rewrite Hx, Hy by lia. reflexivity.
  - assert (Hh : affine (fun x => x d)) by easy. split.
    + exists (fun x => x d), (fun i => if i =? d then 1 else 0). repeat split; trivial.
      * intros i ?. destruct (Nat.eqb_spec i d); [lia|trivial].
      * rewrite Nat.eqb_refl. lra.
      * apply (at_least_subset _ _ _ Hd). intros x Hx. split; [intros i ?|]; apply Hx; lia.
    + intro H. apply Hn.
      apply (at_least_section _ (fun _ => 0) _ Hh eq_refl) in H; [|apply space_flat|easy].
      apply (at_least_subset _ _ _ H). intros x [Hx ?] i ?.
      destruct (Nat.eq_dec i d) as [->|]; [trivial|apply Hx; lia].
Qed.

Lemma finitely_bounded d : forall v, space d v -> exists m, 0 < m /\ forall i, Rabs (v i) <= m.
Proof.
  induction d as [|d IH]; intros v Hv.
  - exists 1. split; [lra|]. intro i. rewrite Hv, Rabs_R0 by lia. lra.
  - destruct (IH (fun i => v (S i))) as (m & ? & Hm); [intros i ?; apply Hv; lia|].
    exists (m + Rabs (v O)). pose proof (Rabs_pos (v O)). split; [lra|].
    intros [|i]; [|specialize (Hm i)]; lra.
Qed.

Lemma interior_step d A C x p : flat A -> (forall y, A y -> space d y) -> interior A C x -> A p ->
  exists t, 0 < t /\ C (move x t p x).
Proof.
  intros HA Hd (Hx & eps & Heps & Hnear) Hp.
  destruct (finitely_bounded d (fun i => p i - x i)) as (m & Hm & Hbound).
  { intros i Hi. rewrite (Hd _ Hp), (Hd _ Hx) by trivial. ring. }
  assert (0 < eps / m) by now apply Rdiv_lt_0_compat.
  exists (eps / m). split; [trivial|]. apply Hnear; [now apply HA|]. intro i. unfold move.
  replace (x i + eps / m * (p i - x i) - x i) with (eps / m * (p i - x i)) by ring.
  rewrite Rabs_mult, Rabs_pos_eq by lra. specialize (Hbound i). cbv beta in Hbound.
  assert (eps / m * m = eps) by (field; lra). nra.
Qed.

Lemma at_least_radial x k : forall A C : point -> Prop, flat A -> A x ->
  (forall p, A p -> exists t, 0 < t /\ C (move x t p x)) ->
  dimension_at_least k A -> dimension_at_least k C.
Proof.
  induction k as [|k IH]; intros A C HA Hx Hstep Hdim.
  { destruct (Hstep x Hx) as (t & _ & ?). now exists (move x t x x). }
  destruct (at_least_through _ _ x HA Hx Hdim) as (h & p & Hh & Hp & Hhp & Hhx & Hk).
  destruct (Hstep p Hp) as (t & Ht & Hmoved).
  exists h, (move x t p x). repeat split; trivial; [rewrite Hh, Hhx; nra|].
  apply (IH (section A h)); [now apply section_flat|easy| |trivial].
  intros q [(u & ? & ?)%Hstep Hhq]. exists u. repeat split; trivial. rewrite Hh, Hhx, Hhq. ring.
Qed.

(** A subset of a flat with an interior point has the flat's dimension. *)
Lemma dimension_interior d A (C : point -> Prop) x k : flat A -> (forall y, A y -> space d y) ->
  (forall y, C y -> A y) -> interior A C x -> dimension A k -> dimension C k.
Proof.
  intros HA Hd Hsub Hin [Hk Hn]. split.
  - apply (at_least_radial x k A); [trivial|apply Hin| |trivial].
    intro p. now apply (interior_step d).
  - intro H. apply Hn, (at_least_subset _ _ _ H Hsub).
Qed.

Lemma at_least_space d k (C : point -> Prop) :
  dimension_at_least k C -> (forall x, C x -> space d x) -> (k <= d)%nat.
Proof.
  intros Hk HC. apply (dimension_bound _ _ _ (dimension_space d)), (at_least_subset _ _ _ Hk HC).
Qed.

(** A set of dimension d-1 lies in one hyperplane only. *)
Lemma one_hyperplane k (C : point -> Prop) g h p q :
  dimension_at_least k C -> affine g -> affine h ->
  (forall x, C x -> space (S k) x /\ g x = 0 /\ h x = 0) ->
  space (S k) p -> space (S k) q -> g p = 0 -> h p <> 0 -> g q = 0.
Proof.
  intros Hk Hg Hh HC Hp Hq Hgp Hhp. apply NNPP. intro Hgq.
  apply (proj2 (dimension_space (S k))). exists g, q. repeat split; trivial.
  exists h, p. repeat split; trivial. apply (at_least_subset _ _ _ Hk). intros x ?%HC. tauto.
Qed.
