(** Each cell of dimension d-1 joins exactly two regions, and no two such cells join the same
    pair, however degenerate the network. So the degrees add up to 2 N_(d-1). *)

From Coq Require Import List Reals Lra Lia Classical.
From Crease Require Import Meaning Geometry Evidence Nodes Pieces.
Import ListNotations.
Local Open Scope R_scope.

Section Adjacency.
  Variables (net : network) (k : nat).
  Hypothesis Hk : inputs net = S k.

  Let full r := dimension (cell net r) (inputs net).

  Lemma cell_space s x : cell net s x -> space (inputs net) x.
  Proof. now intros [[] _]. Qed.

  Lemma same_signs r s x y : cell net r x -> cell net s y -> (forall j, at_ r j = at_ s j) -> r = s.
  Proof.
    intros [_ Hx] [_ Hy] H. apply (nth_ext _ _ Zero Zero); [|intros j _; apply H].
    subst. unfold signs. now rewrite !forward_length.
  Qed.

  Lemma piece_zero s r j x : below s r -> at_ s j = Zero -> cell net s x -> piece net r j x = 0.
  Proof. intros Hbelow E Hx. apply (sign_of_iff _ Zero). now rewrite (piece_sign _ _ _ _ _ Hx). Qed.

  Lemma piece_nonzero s r j x :
    below s r -> at_ s j <> Zero -> cell net s x -> piece net r j x <> 0.
  Proof. intros Hbelow E Hx H%(sign_of_iff _ Zero). now rewrite (piece_sign _ _ _ _ _ Hx) in H. Qed.

  (** * The two sides of a facet [s], which lies in the hyperplane [h = 0] *)
  Section Sides.
    Variables (s : list sign) (x : point) (h : point -> R).
    Hypothesis Hs : dimension (cell net s) k.
    Hypothesis Hx : cell net s x.
    Hypothesis Hh : affine h.
    Hypothesis Hflat : forall y, cell net s y -> h y = 0.

    Lemma piece_proportional r j p q : below s r -> at_ s j = Zero ->
      space (inputs net) p -> space (inputs net) q -> h p <> 0 ->
      piece net r j q * h p = piece net r j p * h q.
    Proof.
      intros Hbelow Hj Hp Hq Hhp. apply Rminus_diag_uniq. rewrite Hk in *.
      apply (one_hyperplane k (cell net s)
        (fun y => piece net r j y * h p - piece net r j p * h y) h p q);
        trivial; [apply Hs| | |ring].
      - intros a t b c. rewrite piece_affine, Hh. ring.
      - intros y Hy. split; [rewrite <- Hk; now apply (cell_space s)|].
        rewrite (piece_zero s r j y), (Hflat y) by trivial. split; ring.
    Qed.

    Lemma side_region p : space (inputs net) p -> h p <> 0 ->
      exists r, soon (fun t => cell net r (move x t p x)) /\ full r /\ face net s r.
    Proof.
      intros Hp Hhp. destruct (forward_soon (neurons net) (inputs net) x p) as [r Hsigns]. exists r.
      assert (Hsoon : soon (fun t => cell net r (move x t p x))).
      { now apply (soon_both _ _ _ (domain_soon net x p (proj1 Hx) Hp) Hsigns). }
      pose proof (leaves_to _ _ _ _ Hsoon) as Hbelow. rewrite (proj2 Hx) in Hbelow.
      destruct (soon_together _ _ Hsoon Hsoon) as (t & Ht & Hq & _).
      split; [trivial|]. split; [|apply (face_iff _ _ _ _ Hx); eauto].
      apply (full_dimension _ _ _ Hq). intros j y Hj Hy.
      assert (Hhq : h (move x t p x) <> 0) by (rewrite Hh, (Hflat x Hx); nra).
      apply (Rmult_eq_reg_r (h (move x t p x))); [|trivial].
      rewrite piece_proportional, (piece_zero r r j); eauto using below_refl, cell_space; [ring|].
      destruct (Hbelow j); congruence.
    Qed.

    Lemma side_entered r p q : below s r -> cell net r q -> space (inputs net) p -> 0 < h p * h q ->
      soon (fun t => cell net r (move x t p x)).
    Proof.
      intros Hbelow Hq Hp Hsame. apply (enters net s r x p q); trivial. intros j Hj.
      assert (Hhq : h q <> 0) by nra.
      pose proof (piece_proportional r j q p Hbelow Hj (cell_space _ _ Hq) Hp Hhq) as E.
      pose proof (piece_sign _ _ _ _ j Hq (below_refl r)) as Hsign. rewrite sign_of_iff in *.
      assert (piece net r j p * (h q * h q) = piece net r j q * (h p * h q))
        by (rewrite <- !Rmult_assoc; congruence).
      assert (0 < h q * h q) by nra. destruct (at_ r j); nra.
    Qed.

    Lemma two_sides p : space (inputs net) p -> h p <> 0 ->
      exists a b, a <> b /\ forall r, full r /\ face net s r <-> r = a \/ r = b.
    Proof.
      intros Hp Hhp. set (p' := move x (-1) p x).
      assert (Hp' : space (inputs net) p') by (apply space_flat; eauto using cell_space).
      assert (Hopposite : forall g, affine g -> g x = 0 -> g p' = - g p).
      { intros g Hg E. unfold p'. rewrite Hg, E. ring. }
      pose proof (Hopposite h Hh (Hflat x Hx)) as Hhp'.
      destruct (side_region p) as (a & Ha & Hfull & Hface); trivial.
      destruct (side_region p') as (b & Hb & ? & ?); [trivial|lra|]. exists a, b. split.
      - intros <-. apply (face_iff _ _ _ _ Hx) in Hface as [_ Hbelow].
        destruct (soon_together _ _ Ha Hb) as (t & _ & Hq & Hq').
        enough (s = a) by (subst a; pose proof (dimension_unique _ _ _ Hs Hfull); lia).
        apply (same_signs _ _ _ _ Hx Hq).
        intro j. destruct (Hbelow j) as [Hj|]; [|trivial].
        pose proof (piece_zero _ _ _ _ Hbelow Hj Hx) as E.
        apply (piece_sign _ _ a _ j) in Hq, Hq'; try apply below_refl.
        rewrite sign_of_iff, piece_affine, E in Hq, Hq'.
        rewrite (Hopposite _ (piece_affine net a j) E) in Hq'.
        rewrite Hj. destruct (at_ a j); trivial; lra.
      - split; [|now intros [->| ->]]. intros [[Hr _] [_ Hbelow]%(face_iff _ _ _ _ Hx)].
        assert (exists q, cell net r q /\ h q <> 0) as (q & Hq & Hhq).
        { apply NNPP. intro Hnone. apply (proj2 (dimension_space (inputs net))). exists h, p.
          repeat split; trivial. apply (at_least_subset _ _ _ Hr). intros q Hq.
          split; [now apply (cell_space r)|]. apply NNPP. intro. apply Hnone. now exists q. }
        assert (0 < h p * h q \/ 0 < h p' * h q) as [Hsame|Hsame].
        { pose proof (Rmult_integral_contrapositive_currified _ _ Hhp Hhq). rewrite Hhp'. lra. }
        + left. destruct (soon_together _ _ Ha (side_entered r p q Hbelow Hq Hp Hsame))
            as (t & _ & [] & []).
          congruence.
        + right. destruct (soon_together _ _ Hb (side_entered r p' q Hbelow Hq Hp' Hsame))
            as (t & _ & [] & []).
          congruence.
    Qed.
  End Sides.

  Lemma facet_joins_two s : dimension (cell net s) k ->
    exists a b, a <> b /\ forall r, full r /\ face net s r <-> r = a \/ r = b.
  Proof.
    intro Hs. destruct (at_least_point _ _ (proj1 Hs)) as [x Hx].
    assert (exists j p, at_ s j = Zero /\ space (inputs net) p /\ piece net s j p <> 0)
      as (j & p & ? & ? & ?).
    { apply NNPP. intro Hnone. enough (k = inputs net) by lia.
      apply (dimension_unique _ _ _ Hs), (full_dimension _ _ _ Hx). intros j p ? ?.
      apply NNPP. intro. apply Hnone. now exists j, p. }
    apply (two_sides s x (piece net s j) Hs Hx (piece_affine _ _ _)) with p; trivial.
    intro y. now apply piece_zero; [apply below_refl|].
  Qed.

  (** * Two regions share at most one facet *)

  (** Facets of [r] that both lose its neuron [j] have the same zeros. *)
  Lemma same_zeros r q j s t i : cell net r q -> at_ r j <> Zero ->
    dimension (cell net s) k -> dimension (cell net t) k -> below s r -> below t r ->
    at_ s j = Zero -> at_ t j = Zero -> at_ s i = Zero -> at_ t i = Zero.
  Proof.
    intros Hq Hj Hs [[y Hy]%at_least_point _] Hsr Htr Hsj Htj Hsi. apply NNPP. intro Hti.
    apply (piece_nonzero r r j q (below_refl r) Hj Hq).
    apply (one_hyperplane k (cell net s) _ (piece net r i) y q); rewrite <- ?Hk;
      eauto using piece_affine, cell_space, (piece_zero t), (piece_nonzero t); [apply Hs|].
    eauto 6 using cell_space, (piece_zero s).
  Qed.

  Lemma one_shared_facet a b s t : a <> b -> dimension (cell net s) k -> dimension (cell net t) k ->
    face net s a -> face net s b -> face net t a -> face net t b -> s = t.
  Proof.
    intros Hab Hs Ht. destruct (at_least_point _ _ (proj1 Hs)) as [x Hx].
    destruct (at_least_point _ _ (proj1 Ht)) as [y Hy].
    rewrite !(face_iff _ _ _ _ Hx), !(face_iff _ _ _ _ Hy).
    intros [[p Hp] Hsa] [[q Hq] Hsb] [_ Hta] [_ Htb].
    assert (exists j, at_ a j <> at_ b j) as [j Hj].
    { apply not_all_ex_not. intro H. apply Hab, (same_signs _ _ _ _ Hp Hq H). }
    assert (at_ s j = Zero) by (destruct (Hsa j), (Hsb j); congruence).
    assert (at_ t j = Zero) by (destruct (Hta j), (Htb j); congruence).
    assert (exists r z, cell net r z /\ at_ r j <> Zero /\ below s r /\ below t r)
      as (r & z & Hz & Hr & ? & ?).
    { destruct (classic (at_ a j = Zero)); [exists b, q|exists a, p]; intuition congruence. }
    apply (same_signs _ _ _ _ Hx Hy). intro i.
    pose proof (same_zeros r z j s t i Hz Hr). pose proof (same_zeros r z j t s i Hz Hr).
    destruct (Hsa i), (Hta i); intuition congruence.
  Qed.

  (** * Counting *)

  Let joins s a b := a <> b /\ (full a /\ face net s a) /\ (full b /\ face net s b).

  Lemma pairs_of facets : NoDup facets -> (forall s, In s facets -> dimension (cell net s) k) ->
    exists pairs, NoDup pairs /\ length pairs = (2 * length facets)%nat /\
                  forall a b, In (a, b) pairs <-> exists s, In s facets /\ joins s a b.
  Proof.
    induction 1 as [|s facets Hnew _ IH]; intro Hdim.
    { exists []. split; [constructor|]. firstorder. }
    destruct IH as (pairs & Honce & Hlength & Hpairs); [auto with datatypes|].
    destruct (facet_joins_two s) as (a & b & Hab & Hsides); [auto with datatypes|].
    assert (Hjoins : forall p q, joins s p q <-> (a, b) = (p, q) \/ (b, a) = (p, q)).
    { intros p q. unfold joins. rewrite !Hsides. clear - Hab. intuition (subst; auto; congruence). }
    assert (Hfresh : forall p q, joins s p q -> ~ In (p, q) pairs).
    { intros p q (? & [] & []) (t & ? & _ & [] & [])%Hpairs. apply Hnew.
      rewrite (one_shared_facet p q s t); auto with datatypes. }
    exists ((a, b) :: (b, a) :: pairs). split; [|split; [simpl in *; lia|]].
    - repeat constructor; [intros [|H]; [congruence|revert H]| |trivial]; apply Hfresh, Hjoins;
        auto.
    - intros p q. simpl. rewrite <- or_assoc, <- Hjoins, Hpairs. split.
      + intros [|(t & ? & ?)]; eauto.
      + intros (t & [->|] & ?); eauto.
  Qed.

  Theorem handshake n : (forall r, region net r <-> full r) ->
    cell_count net k n -> number_of (adjacent net) (2 * n).
  Proof.
    intros Hregion (facets & Honce & Hfacets & <-).
    destruct (pairs_of facets Honce) as (pairs & ? & ? & Hpairs); [apply Hfacets|].
    exists pairs. split; [trivial|]. split; [|lia]. intros [a b]. unfold adjacent, joins in *.
    rewrite Hpairs, !Hregion. replace (inputs net - 1)%nat with k by lia. split.
    - intros (s & ?%Hfacets & ? & [] & []). eauto 8.
    - intros (? & ? & ? & s & ?%Hfacets & ? & ?). eauto 8.
  Qed.
End Adjacency.
