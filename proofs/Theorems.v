(** What acceptance proves, in the terms of Meaning.v, whatever the file and the solver. *)

From Coq Require Import Bool List QArith ZArith Lia.
From Crease Require Import Meaning Geometry Checker Nodes Soundness Adjacency.
Import ListNotations.
Local Open Scope nat_scope.

Lemma nth_plus u : forall v k, nth k (plus u v) 0%Z = (nth k u 0 + nth k v 0)%Z.
Proof. induction u as [|a u IH]; intros [|b v] [|k]; simpl; auto; lia. Qed.

Lemma nth_basis i : forall k, nth k (basis i) 0%Z = if i =? k then 1%Z else 0%Z.
Proof. induction i as [|i IH]; intros [|k]; trivial; [now destruct k|apply IH]. Qed.

Lemma nth_count_leaves k leaves : forall seen, nth k (fold_left count_leaves leaves seen) 0%Z =
  (Z.of_nat (length (filter (fun l : leaf => snd l =? k)%nat leaves)) + nth k seen 0)%Z.
Proof.
  induction leaves as [|l leaves IH]; intro seen; [trivial|]. cbn [fold_left filter].
  rewrite IH. unfold count_leaves. rewrite nth_plus, nth_basis.
  destruct (snd l =? k); cbn [length]; lia.
Qed.

Lemma NoDup_map_filter {A B} (f : A -> B) test l : NoDup (map f l) -> NoDup (map f (filter test l)).
Proof.
  induction l as [|a l IH]; simpl; [trivial|]. intros [Ha Hl]%NoDup_cons_iff.
  destruct (test a); [|auto]. constructor; [|auto].
  intros (b & E & [? _]%filter_In)%in_map_iff. apply Ha. rewrite <- E. now apply in_map.
Qed.

Lemma region_dimension net s : region net s -> dimension (cell net s) (inputs net).
Proof.
  intros [x Hx]. apply (dimension_interior (inputs net) (space (inputs net)) _ x); trivial.
  - apply space_flat.
  - now intros y [[? _] _].
  - apply dimension_space.
Qed.

Section Accepted.
  Context {place : Type}.
  Variables (next : place -> option (step * place)) (solve : solver).
  Variables (net : network) (min_dim : nat) (start rest : place).

  Lemma check_sound {summary} (visit : summary -> leaf -> summary) seen result :
    check next visit solve net min_dim seen start = Accepted result rest ->
    exists leaves, result = fold_left visit leaves seen /\ NoDup (map fst leaves) /\
      (forall s k, In (s, k) leaves <-> min_dim <= k /\ dimension (cell net s) k) /\
      (forall s, dimension_at_least min_dim (cell net s) -> In s (map fst leaves)) /\
      (forall s, In (s, inputs net) leaves <-> region net s).
  Proof.
    unfold check. destruct (well_formed net) eqn:Hnet; [|easy].
    destruct (Nat.leb_spec min_dim (inputs net)) as [Hdim|]; [|easy]. intro H.
    apply walk_sound in H as (leaves & [Honce Htrue Hall] & ->); auto using describes_root.
    assert (Hlisted : forall s, dimension_at_least min_dim (cell net s) -> In s (map fst leaves)).
    { intro s. apply Hall. now intros [|j]. }
    assert (Hiff : forall s k, In (s, k) leaves <-> min_dim <= k /\ dimension (cell net s) k).
    { split; [intros ?%Htrue; tauto|]. intros [Hk Hs].
      destruct (proj1 (in_map_iff _ _ _) (Hlisted s (at_least_le _ _ _ Hk (proj1 Hs))))
        as ([t j] & <- & Hin).
      rewrite (dimension_unique _ k j Hs); [trivial|now apply Htrue]. }
    exists leaves. do 4 (split; trivial). split.
    - intro Hin. now apply (Htrue _ _ Hin).
    - intros ?%region_dimension. now apply Hiff.
  Qed.

  Section Leaves.
    Variable leaves : list leaf.
    Hypothesis accepted : check next list_leaves solve net min_dim [] start = Accepted leaves rest.

    Let reversed l : fold_left list_leaves l [] = rev l.
    Proof. rewrite rev_alt. generalize (@nil leaf). induction l; simpl; auto. Qed.

    (** The leaves are the cells of dimension at least [min_dim], each with its dimension. *)
    Theorem leaves_are_cells : NoDup (map fst leaves) /\
      forall s k, In (s, k) leaves <-> min_dim <= k /\ dimension (cell net s) k.
    Proof.
      destruct (check_sound _ _ _ accepted) as (l & -> & ? & Hiff & _). rewrite reversed, map_rev.
      split; [now apply NoDup_rev|]. intros. now rewrite <- in_rev.
    Qed.

    (** If no branch is cut, they are the sign sequences that points of the domain realise. *)
    Theorem leaves_are_sign_sequences : min_dim = 0 ->
      forall s, In s (map fst leaves) <-> exists x, domain net x /\ signs net x = s.
    Proof.
      destruct (check_sound _ _ _ accepted) as (l & -> & _ & Hiff & Hall & _). intros E s.
      rewrite reversed, map_rev, <- in_rev. rewrite E in Hall. split; [|apply Hall].
      intros ([t k] & <- & [_ [H _]]%Hiff)%in_map_iff. apply (at_least_point _ _ H).
    Qed.

    (** Those of full dimension are the cells that have an interior point. *)
    Theorem full_leaves_are_regions : forall s, In (s, inputs net) leaves <-> region net s.
    Proof.
      destruct (check_sound _ _ _ accepted) as (l & -> & _ & _ & _ & H). intro s.
      now rewrite reversed, <- in_rev.
    Qed.
  End Leaves.

  (** The counts that the extracted checker prints. *)
  Theorem counts_are_true counts :
    check next count_leaves solve net min_dim [] start = Accepted counts rest ->
    number_of (region net) (nth (inputs net) counts 0%Z) /\
    forall k, min_dim <= k -> cell_count net k (nth k counts 0%Z).
  Proof.
    intros (leaves & -> & Honce & Hiff & _ & Hregions)%check_sound.
    assert (Hcount : forall k P, (forall s, In (s, k) leaves <-> P s) ->
                     number_of P (nth k (fold_left count_leaves leaves []) 0%Z)).
    { intros k P HP. exists (map fst (filter (fun l : leaf => snd l =? k) leaves)).
      split; [now apply NoDup_map_filter|]. split.
      - intro s. rewrite <- HP, in_map_iff. split.
        + now intros ([t j] & <- & [? <-%Nat.eqb_eq]%filter_In).
        + exists (s, k). now rewrite filter_In, Nat.eqb_eq.
      - rewrite nth_count_leaves, map_length. destruct k; symmetry; apply Z.add_0_r. }
    split; [now apply Hcount|]. intros k Hk. apply Hcount. intro s. rewrite Hiff. tauto.
  Qed.

  (** The average degree that it prints is 2 N_(d-1) / N_d. *)
  Theorem average_degree_is_true counts : min_dim < inputs net ->
    check next count_leaves solve net min_dim [] start = Accepted counts rest ->
    average_degree net (inject_Z (2 * nth (inputs net - 1) counts 0%Z) /
                        inject_Z (nth (inputs net) counts 0%Z)).
  Proof.
    intros Hdim H. destruct (counts_are_true _ H) as [Hregions Hcells].
    apply check_sound in H as (leaves & _ & _ & Hiff & _ & Hfull).
    eexists _, _. split; [|split; [apply Hregions|reflexivity]].
    apply (handshake net (inputs net - 1)); [lia| |apply Hcells; lia].
    intro s. rewrite <- Hfull, Hiff. intuition.
  Qed.
End Accepted.
