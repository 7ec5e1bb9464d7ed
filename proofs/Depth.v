(** The average degree of a generic network with d inputs and L layers is at most 2dL. Once the
    signs of the other layers are fixed, a layer is an arrangement of hyperplanes. *)

From Coq Require Import Bool List QArith Reals Lia.
From Crease Require Import Meaning Geometry Pieces Adjacency Theorems Degree Arrangements.
Import ListNotations.
Local Open Scope nat_scope.

Lemma weighted_sum_same b terms x y :
  (forall i w, In (i, w) terms -> x i = y i) -> weighted_sum b terms x = weighted_sum b terms y.
Proof.
  induction terms as [|[i w] terms IH]; simpl; intro H; [trivial|]. rewrite (H i w), IH; eauto.
Qed.

(** A neuron of layer [l] does not depend on the signs of that layer, or of later ones. *)
Lemma frozen_unmarked (layer : nat -> nat) l ns : forall next marked r x y j,
  (forall j n i w, nth_error ns j = Some n -> In (i, w) (weights n) ->
                 layer i < layer (next + j)) ->
  (forall j, marked j = true -> layer (next + j) = l) -> (forall i, layer i < l -> x i = y i) ->
  marked j = true ->
  nth j (frozen ns next (unmarked marked r) x) 0%R = nth j (frozen ns next r y) 0%R.
Proof.
  induction ns as [|n ns IH]; intros next marked r x y j Hreads Hmarked Hxy Hj; [trivial|].
  assert (Hsame : layer (next + 0) <= l -> preactivation n x = preactivation n y).
  { intro. apply weighted_sum_same. intros i w ?%(Hreads O n _ _ eq_refl). apply Hxy. lia. }
  destruct j as [|j]; simpl; [apply Hsame; now rewrite Hmarked|].
  replace (tl (unmarked marked r)) with (unmarked (shift marked) (tl r)) by now destruct r.
  apply IH; trivial.
  - intro h. rewrite Nat.add_succ_comm. apply (Hreads (S h)).
  - intro h. rewrite Nat.add_succ_comm. apply Hmarked.
  - intros i Hi. unfold write. destruct (Nat.eqb_spec i next) as [->|]; [|auto].
    specialize (Hmarked O). rewrite Nat.add_0_r in *. rewrite Hsame by lia.
    destruct r; [trivial|]. simpl. destruct (marked O); [lia|trivial].
Qed.

Lemma zeros_none s : zeros s = 0 -> ~ In Zero s.
Proof. unfold zeros. induction s as [|[] s IH]; simpl; intuition easy. Qed.

Lemma below_without_zeros s : forall r, length r = length s -> zeros s = 0 -> below s r -> r = s.
Proof.
  induction s as [|v s IH]; intros [|w r] Hlength Hzeros; try easy. intros [Hv Hr]%below_cons.
  simpl in *. destruct v, Hv; try easy; f_equal; auto.
Qed.

Lemma one_zero_one_flip s : forall a b, length a = length s -> length b = length s -> zeros s = 1 ->
  below s a -> below s b -> a <> b -> exists j, j < length s /\ differ_at j a b.
Proof.
  induction s as [|u s IH]; intros [|v a] [|w b] Ha Hb Hzeros; try easy.
  intros [Hv Bsa]%below_cons [Hw Bsb]%below_cons Hab. simpl in *.
  assert (u = Zero /\ zeros s = 0 \/ v = w /\ zeros s = 1) as [[_ Hs]|[<- Hs]].
  { unfold zeros in *. destruct u; simpl in *; intuition congruence. }
  - apply below_without_zeros in Bsa, Bsb; auto. subst. exists O. split; [lia|].
    constructor. congruence.
  - destruct (IH a b) as (j & ? & ?); auto; [congruence|]. exists (S j). split; [lia|].
    now constructor.
Qed.

Definition sequence_eq_dec : forall a b : list sign, {a = b} + {a <> b}.
Proof. apply list_eq_dec. decide equality. Defined.

Section Layers.
  Variables (net : network) (depth : nat) (layer : nat -> nat) (regions : list (list sign)).
  Hypothesis Hgeneric : generic net.
  Hypothesis Hregions : forall r, In r regions <-> region net r.
  Hypothesis Hlayers : forall j n, nth_error (neurons net) j = Some n ->
    1 <= layer (inputs net + j) <= depth /\
    forall i w, In (i, w) (weights n) -> layer i < layer (inputs net + j).

  Let n := length (neurons net).
  Let listed : family := fun s => if in_dec sequence_eq_dec s regions then true else false.
  Let in_layer l j := layer (inputs net + j) =? l.

  Lemma listed_iff s : listed s = true <-> region net s.
  Proof. rewrite <- Hregions. unfold listed. now destruct (in_dec _ _ _). Qed.

  Lemma region_member r : region net r -> In r (members n listed).
  Proof.
    intro Hr. apply in_members. rewrite listed_iff. destruct (region_point _ _ Hr) as [x Hx].
    repeat split; [apply (cell_length _ _ _ Hx)| |trivial].
    apply region_dimension, Hgeneric in Hr. apply zeros_none. lia.
  Qed.

  Lemma layer_flips l : length (flips n (in_layer l) listed) <= 2 * inputs net * length regions.
  Proof.
    assert (size n listed <= length regions).
    { rewrite <- members_length. apply NoDup_incl_length; [apply members_once|].
      now intros s (_ & _ & ?%listed_iff%Hregions)%in_members. }
    rewrite flips_length.
    enough (edges n (in_layer l) listed + size n listed <= S (inputs net) * size n listed) by nia.
    apply (edges_at_most _ _ _ _ (fun _ => space (inputs net)) (piece net)). split.
    - intros _. split; [apply space_flat|apply dimension_space].
    - apply piece_affine.
    - intros s [x Hx]%listed_iff%region_point. exists x. split; [apply Hx|]. intros j Hj.
      rewrite <- (piece_sign _ _ _ _ j Hx (below_refl s)). f_equal.
      apply (frozen_unmarked layer l); trivial.
      + intros h m i w Hm. now apply Hlayers.
      + intro h. apply Nat.eqb_eq.
  Qed.

  Lemma adjacent_flips p : adjacent net p ->
    In p (flat_map (fun l => flips n (in_layer l) listed) (seq 1 depth)).
  Proof.
    destruct p as [a b]. intro H. pose proof (adjacent_inputs _ _ _ H) as Hd.
    destruct H as (Ha%region_member & Hb%region_member & Hab & s & Hs & Hsa & Hsb).
    destruct (at_least_point _ _ (proj1 Hs)) as [x Hlength%cell_length].
    destruct (one_zero_one_flip s a b) as (j & Hj & Hdiffer); eauto using facet_below.
    - rewrite Hlength. now apply in_members in Ha.
    - rewrite Hlength. now apply in_members in Hb.
    - apply Hgeneric in Hs. lia.
    - apply in_flat_map. exists (layer (inputs net + j)). split.
      + destruct (nth_error (neurons net) j) eqn:E; [|apply nth_error_None in E; lia].
        apply Hlayers in E. apply in_seq. lia.
      + apply (in_flips j); trivial. apply Nat.eqb_refl.
  Qed.

  Lemma pairs_at_most_depth pairs : NoDup pairs -> (forall p, In p pairs -> adjacent net p) ->
    length pairs <= 2 * inputs net * depth * length regions.
  Proof.
    intros Honce Hpairs.
    apply (Nat.le_trans _ _ _ (NoDup_incl_length Honce
                                 (fun p Hp => adjacent_flips p (Hpairs p Hp)))).
    rewrite <- (seq_length depth 1) at 2. induction (seq 1 depth) as [|l later IH]; [simpl; lia|].
    cbn [flat_map length]. rewrite app_length. pose proof (layer_flips l). lia.
  Qed.
End Layers.

(** With any widths, slopes and skips, on a box or on R^d. *)
Theorem degree_depth net depth average :
  generic net -> depth_at_most net depth -> average_degree net average ->
  (average <= inject_Z (Z.of_nat (2 * inputs net * depth)))%Q.
Proof.
  intros Hgeneric [layer Hlayers] (? & ? & Hpairs & Hregions & ->).
  destruct Hpairs as (pairs & Honce & Hpairs & <-), Hregions as (regions & _ & Hregions & <-).
  pose proof (pairs_at_most_depth net depth layer regions Hgeneric Hregions Hlayers pairs Honce
                (fun p => proj1 (Hpairs p))) as H.
  destruct (length regions); unfold Qle; simpl Qnum; simpl Qden; nia.
Qed.
