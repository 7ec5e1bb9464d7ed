(** The average degree is at most log2 of the number of regions, in every network. *)

From Coq Require Import Bool List QArith Qreals Reals Lra Lia Classical FunctionalExtensionality.
From Crease Require Import Meaning Geometry Evidence Nodes Pieces Adjacency Theorems Graphs.
Import ListNotations.
Local Open Scope R_scope.

Lemma frozen_prefix j : forall ns next a b x, (forall i, (i < j)%nat -> at_ a i = at_ b i) ->
  nth j (frozen ns next a x) 0 = nth j (frozen ns next b x) 0.
Proof.
  induction j as [|j IH]; intros [|n ns] next a b x H; trivial. simpl.
  replace (hd Zero a) with (hd Zero b) by (destruct a, b; symmetry; apply (H O); lia).
  apply IH. intros i Hi. specialize (H (S i) ltac:(lia)). now destruct a, b, i.
Qed.

Section Regions.
  Variable net : network.

  Lemma region_point r : region net r -> exists x, cell net r x.
  Proof. intros [H _]%region_dimension. apply (at_least_point _ _ H). Qed.

  Lemma cell_length s x : cell net s x -> length s = length (neurons net).
  Proof. intros [_ <-]. apply forward_length. Qed.

  (** Where the earlier signs agree a neuron is affine, so it vanishes on all regions or on none. *)
  Lemma zero_spreads j a b : region net a -> region net b ->
    (forall i, (i < j)%nat -> at_ a i = at_ b i) -> at_ a j = Zero -> at_ b j = Zero.
  Proof.
    intros Ha [y Hy]%region_point Hprefix Hj. destruct Ha as [x Hx].
    assert (Hstep := fun p => interior_step _ _ _ _ p (space_flat _) (fun _ H => H) Hx).
    destruct (Hstep x (proj1 Hx)) as (t & _ & Hstill).
    destruct (Hstep y (cell_space _ _ _ Hy)) as (u & ? & Hmoved).
    apply (piece_zero net a a j _ (below_refl a) Hj) in Hstill, Hmoved.
    rewrite piece_affine in Hstill, Hmoved.
    rewrite <- (piece_sign _ _ _ _ j Hy (below_refl b)). unfold piece.
    rewrite <- (frozen_prefix j _ _ a b y Hprefix). apply sign_of_iff. fold (piece net a j y). nra.
  Qed.

  Definition is_on (r : list sign) (j : nat) : bool :=
    match at_ r j with Plus => true | _ => false end.

  Lemma bits_give_signs a b : region net a -> region net b ->
    forall j, agree is_on j a b -> forall i, (i < j)%nat -> at_ a i = at_ b i.
  Proof.
    intros Ha Hb j Hbits i. induction i as [i IH] using lt_wf_ind. intro Hi.
    assert (Hprefix : forall h, (h < i)%nat -> at_ a h = at_ b h) by (intros; apply IH; lia).
    pose proof (zero_spreads i a b Ha Hb Hprefix).
    pose proof (zero_spreads i b a Hb Ha (fun h H => eq_sym (Hprefix h H))).
    specialize (Hbits i Hi). unfold is_on in Hbits. destruct (at_ a i), (at_ b i); intuition easy.
  Qed.

  Lemma bits_give_region a b :
    region net a -> region net b -> agree is_on (length (neurons net)) a b -> a = b.
  Proof.
    intros Ha Hb H. destruct (region_point _ Ha) as [x Hx%cell_length].
    destruct (region_point _ Hb) as [y Hy%cell_length].
    apply (nth_ext _ _ Zero Zero); [congruence|]. rewrite Hx. now apply bits_give_signs.
  Qed.

  Lemma adjacent_symmetric a b : adjacent net (a, b) -> adjacent net (b, a).
  Proof. intros (? & ? & ? & s & ? & ? & ?). simpl. eauto 8. Qed.

  Lemma adjacent_inputs a b : adjacent net (a, b) -> inputs net = S (inputs net - 1).
  Proof.
    intros ([x [[Hx _] <-]]%region_point & [y [[Hy _] <-]]%region_point & Hab & _).
    enough (inputs net <> O) by lia. intro E. apply Hab. f_equal. extensionality i.
    now rewrite Hx, Hy by lia.
  Qed.

  Lemma facet_below s k r : dimension (cell net s) k -> face net s r -> below s r.
  Proof. intros [[x Hx]%at_least_point _] H. now apply (face_iff _ _ _ _ Hx). Qed.

  (** A neuron that does not vanish on a region gives it at most one neighbour. *)
  Lemma one_neighbour j a b c : adjacent net (a, b) -> adjacent net (a, c) ->
    at_ a j <> Zero -> at_ a j <> at_ b j -> at_ a j <> at_ c j -> b = c.
  Proof.
    intros Hab Hac Hj Hjb Hjc. pose proof (adjacent_inputs _ _ Hab) as Hk.
    destruct Hab as (Ha & Hb & Hab & s & Hs & Hsa & Hsb).
    destruct Hac as (_ & Hc & Hac & t & Ht & Hta & Htc).
    pose proof (facet_below _ _ _ Hs Hsa) as Bsa. pose proof (facet_below _ _ _ Ht Hta) as Bta.
    assert (at_ s j = Zero) by (destruct (Bsa j), (facet_below _ _ _ Hs Hsb j); congruence).
    assert (at_ t j = Zero) by (destruct (Bta j), (facet_below _ _ _ Ht Htc j); congruence).
    assert (s = t) as <-.
    { destruct (region_point _ Ha) as [q Hq].
      destruct (at_least_point _ _ (proj1 Hs)) as [x Hx], (at_least_point _ _ (proj1 Ht)) as [y Hy].
      apply (same_signs net _ _ _ _ Hx Hy). intro i.
      pose proof (same_zeros net _ Hk a q j s t i Hq Hj).
      pose proof (same_zeros net _ Hk a q j t s i Hq Hj).
      destruct (Bsa i), (Bta i); intuition congruence. }
    destruct (facet_joins_two net _ Hk s Hs) as (p & q & _ & Hsides).
    apply region_dimension in Ha, Hb, Hc.
    destruct (proj1 (Hsides a)), (proj1 (Hsides b)), (proj1 (Hsides c)); auto; congruence.
  Qed.

  Lemma adjacent_spans regions pairs : (forall r, In r regions <-> region net r) -> NoDup pairs ->
    (forall p, In p pairs -> adjacent net p) ->
    spans (fun a b => adjacent net (a, b)) regions pairs.
  Proof.
    intros Hregions ? Hpairs. split; [trivial|]. intros a b Hab%Hpairs. rewrite !Hregions.
    split; [trivial|]. split; apply Hab.
  Qed.

  (** In integers: 2 to the sum of the degrees is at most N^N. *)
  Theorem degree_log_in_integers pairs regions :
    number_of (adjacent net) pairs -> number_of (region net) regions ->
    (2 ^ pairs <= regions ^ regions)%Z.
  Proof.
    intros (l & Honce & Hl & <-) (m & _ & Hm & <-). change 2%Z with (Z.of_nat 2).
    rewrite <- !Nat2Z.inj_pow.
    apply inj_le, (pairs_at_most_log (fun a b => adjacent net (a, b)) is_on (length (neurons net))).
    - apply adjacent_symmetric.
    - intros a b (Ha & Hb & Hab & _) H. now apply Hab, bits_give_region.
    - intros j a b c Hab Hac Hprefix Hb Hc. unfold is_on in Hb, Hc.
      apply (one_neighbour j a); trivial; [|intro E; now rewrite E in *..].
      intro E. destruct Hab as (Ra & Rb & _).
      now rewrite E, (zero_spreads j a b Ra Rb (bits_give_signs _ _ Ra Rb _ Hprefix) E) in Hb.
    - apply adjacent_spans; trivial. apply Hl.
  Qed.
End Regions.

Lemma number_unique {T} (P : T -> Prop) m n : number_of P m -> number_of P n -> m = n.
Proof.
  intros (k & ? & Hk & <-) (l & ? & Hl & <-). f_equal.
  apply Nat.le_antisymm; apply NoDup_incl_length; trivial; intro; now rewrite Hk, Hl.
Qed.

(** Generic or not, with any slopes and skips, on a box or on R^d. *)
Theorem degree_log net average regions :
  average_degree net average -> number_of (region net) regions -> (0 < regions)%Z ->
  Q2R average <= ln (IZR regions) / ln 2.
Proof.
  intros (pairs & n & Hpairs & Hn & E) Hregions Hpositive.
  destruct (number_unique _ _ _ Hregions Hn).
  pose proof (degree_log_in_integers _ _ _ Hpairs Hregions) as H%IZR_le.
  destruct Hpairs as (l & _ & _ & <-), Hn as (m & _ & _ & <-). rewrite <- !pow_IZR in H.
  rewrite (Qeq_eqR _ _ E), Q2R_div by (unfold Qeq; simpl; lia). unfold Q2R. simpl Qnum. simpl Qden.
  apply IZR_lt in Hpositive. rewrite <- !INR_IZR_INZ in *. pose proof ln_lt_2.
  assert (Hlog : INR (length l) * ln 2 <= INR (length m) * ln (INR (length m))).
  { rewrite <- !ln_pow by lra.
    destruct H as [| ->]; [left; apply ln_increasing; [apply pow_lt|]|]; lra. }
  apply (Rmult_le_reg_r (INR (length m) * ln 2)); [nra|].
  apply (Rle_trans _ (INR (length l) * ln 2)); [right; field; lra|].
  apply (Rle_trans _ _ _ Hlog). right. field. lra.
Qed.
