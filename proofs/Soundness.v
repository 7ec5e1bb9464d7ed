(** An accepted subtree lists each cell of its node once, with its dimension. *)

From Coq Require Import Bool List Reals Lra Lia.
From Crease Require Import Meaning Geometry Checker Evidence Nodes.
Import ListNotations.
Local Open Scope R_scope.

Lemma NoDup_append {T} (l m : list T) :
  NoDup l -> NoDup m -> (forall a, In a l -> ~ In a m) -> NoDup (l ++ m).
Proof.
  induction 1 as [|a l Ha _ IH]; simpl; intros Hm Hapart; [trivial|].
  constructor; [rewrite in_app_iff; firstorder|firstorder].
Qed.

Section Soundness.
  Variables (net : network) (min_dim : nat).
  Hypothesis Hnet : well_formed net = true.

  (** [leaves] are the cells of dimension at least [min_dim] whose signs agree with [known]. *)
  Record lists (known : list (option sign)) (leaves : list leaf) : Prop := {
    lists_once : NoDup (map fst leaves);
    lists_true : forall s k, In (s, k) leaves ->
      agrees known s /\ (min_dim <= k)%nat /\ dimension (cell net s) k /\
      (k = inputs net -> region net s);
    lists_all : forall s, agrees known s -> dimension_at_least min_dim (cell net s) ->
      In s (map fst leaves)
  }.

  Lemma cell_inside st s x :
    describes net st -> agrees (decided st) s -> cell net s x -> inside net st x.
  Proof. intros Hst Hs [Hx <-]. now apply Hst. Qed.

  Lemma lists_leaf st s : describes net st -> (min_dim <= dim st)%nat ->
    complete (decided st) = Some s -> length s = length (neurons net) ->
    lists (decided st) [(s, dim st)].
  Proof.
    intros Hst Hdim Hs Hlength.
    assert (Hsigns : forall x, agrees (decided st) (signs net x) <-> signs net x = s).
    { intro x. apply (agrees_complete _ _ _ Hs). rewrite Hlength. apply forward_length. }
    assert (Hcell : forall x, inside net st x <-> cell net s x).
    { intro x. now rewrite (inside_iff _ _ Hst), Hsigns. }
    destruct (inside_some _ _ Hst) as [x Hx]. pose proof (polyhedron_open _ _ _ Hx) as Hopen. split.
    - now repeat constructor.
    - intros ? ? [[= <- <-]|[]]. split; [now apply (agrees_complete _ _ _ Hs)|].
      split; [trivial|]. split.
      + refine (dimension_same _ _ _ _ Hcell).
        apply (dimension_interior (inputs net) (hull (inputs net) (rows st)) _ x); trivial.
        * apply hull_flat.
        * now intros y [].
        * apply polyhedron_hull.
        * apply Hst.
      + intro E. destruct Hopen as ([? _] & eps & ? & Hnear). exists x. split; [trivial|].
        exists eps. split; [trivial|]. intros y ? ?. apply Hcell, Hnear; [|trivial].
        apply (hull_whole _ _ Hst); [lia|trivial].
    - intros t Ht (y & _ & <-)%at_least_point. left. symmetry. now apply Hsigns.
  Qed.

  (** Below [min_dim] there is nothing to list. *)
  Lemma lists_nothing st : describes net st -> (dim st < min_dim)%nat -> lists (decided st) [].
  Proof.
    intros Hst Hlow. split; [constructor|easy|]. intros s Hs Hdim.
    enough (min_dim <= dim st)%nat by lia. apply (dimension_bound _ _ _ (hull_dimension _ _ Hst)).
    apply (at_least_subset _ _ _ Hdim). intros x Hx. now apply polyhedron_hull, (cell_inside st s).
  Qed.

  Section Step.
    Variables (st : state) (j : nat) (n : neuron) (z : fraction).
    Hypothesis Hst : describes net st.
    Hypothesis Hready : ready net st j = Some (n, z).

    Let Hstore s t := agrees_store (decided st) j s t (ready_undecided _ _ _ _ _ Hready).

    Lemma cell_sign s : agrees (decided st) s -> dimension_at_least min_dim (cell net s) ->
      exists x, inside net st x /\ agrees (store (decided st) j (sign_of (value (fst z) x))) s.
    Proof.
      intros Hs [x Hx]%at_least_point. pose proof (cell_inside _ _ _ Hst Hs Hx). exists x.
      split; [trivial|]. apply Hstore. split; [trivial|]. rewrite <- (proj2 Hx).
      now apply (ready_sign net Hnet st j n).
    Qed.

    Lemma lists_kept v leaves : (forall x, inside net st x -> sign_of (value (fst z) x) = v) ->
      lists (store (decided st) j v) leaves -> lists (decided st) leaves.
    Proof.
      intros Hv [Honce Htrue Hall]. split; [trivial| |].
      - intros s k H%Htrue. rewrite Hstore in H. tauto.
      - intros s Hs Hdim. destruct (cell_sign s Hs Hdim) as (x & Hx & H). rewrite Hv in H; auto.
    Qed.

    Lemma lists_split (part : sign -> list leaf) :
      (forall v, lists (store (decided st) j v) (part v)) ->
      lists (decided st) (part Minus ++ part Zero ++ part Plus).
    Proof.
      intro Hpart.
      assert (Hsign : forall v s, In s (map fst (part v)) -> nth_error s j = Some v).
      { intros v ? ([s k] & <- & H)%in_map_iff. apply (lists_true _ _ (Hpart v)) in H.
        rewrite Hstore in H. tauto. }
      split; rewrite ?map_app.
      - repeat apply NoDup_append; try apply Hpart.
        + intros s ?%Hsign ?%Hsign. congruence.
        + intros s ?%Hsign [?%Hsign|?%Hsign]%in_app_or; congruence.
      - intros s k. rewrite !in_app_iff.
        intros [H|[H|H]]; apply (lists_true _ _ (Hpart _)) in H; rewrite Hstore in H; tauto.
      - intros s Hs Hdim. destruct (cell_sign s Hs Hdim) as (x & _ & H).
        apply (lists_all _ _ (Hpart _)) in H; [|trivial]. rewrite !in_app_iff.
        destruct (sign_of (value (fst z) x)); tauto.
    Qed.
  End Step.

  Context {place summary : Type}.
  Variables (next : place -> option (step * place)) (visit : summary -> leaf -> summary).
  Variable solve : solver.

  Lemma keeps_sound st s f names : keeps solve st s f names = true ->
    forall x, inside net st x -> sign_of (value f x) = s.
  Proof.
    unfold keeps. destruct (express _ _ _); [|easy]. intros H x [_ Hx].
    apply (proves_sign_sound _ _ _ _ _ H), Forall_map, Forall_forall. intros i _.
    destruct (nth_in_or_default i (rows st) (Free, [])) as [| ->]; [|easy].
    rewrite Forall_forall in Hx. auto.
  Qed.

  Lemma reaches_sound st f names : describes net st -> reaches solve net st f names = true ->
    exists x, inside net st x /\ 0 < value f x.
  Proof.
    unfold reaches. intro Hst. destruct (meet _ _ _ _); [|easy]. intro H.
    destruct (inside_some _ _ Hst) as [x Hx]. apply (proves_reach_sound _ _ _ _ _ H Hx).
  Qed.

  Lemma andthen_accepted (v : @verdict place summary) continue seen rest :
    andthen v continue = Accepted seen rest ->
    exists a p, v = Accepted a p /\ continue a p = Accepted seen rest.
  Proof. destruct v; simpl; [eauto|easy]. Qed.

  Lemma walk_sound depth : forall st seen here result rest,
    describes net st -> (min_dim <= dim st)%nat ->
    walk next visit solve net min_dim depth st seen here = Accepted result rest ->
    exists leaves, lists (decided st) leaves /\ result = fold_left visit leaves seen.
  Proof.
    induction depth as [|depth IH]; intros st seen here result rest Hst Hdim; [easy|].
    cbn [walk]. destruct (next here) as [[[|s j names|j below above] after]|]; [| | |easy].
    - destruct (complete (decided st)) as [s|] eqn:Hs; [|easy].
      destruct (Nat.eqb_spec (length s) (length (neurons net))); [|easy]. intros [= <- _].
      exists [(s, dim st)]. split; [now apply lists_leaf|trivial].
    - destruct (ready net st j) as [[n z]|] eqn:Hready; [|easy].
      destruct (keeps solve st s (fst z) names) eqn:Hkeeps; [|easy].
      pose proof (keeps_sound _ _ _ _ Hkeeps) as Hsign. intro H.
      apply IH in H as (leaves & ? & ?); [|now apply describes_kept|trivial].
      exists leaves. split; [now apply (lists_kept st j n z Hst Hready s)|trivial].
    - destruct (ready net st j) as [[n z]|] eqn:Hready; [|easy].
      destruct (reaches solve net st _ below) eqn:Hbelow; [|easy].
      destruct (reaches solve net st _ above) eqn:Habove; [|easy].
      apply (reaches_sound _ _ _ Hst) in Hbelow as (x & Hx & Hfx), Habove as (y & Hy & Hfy).
      unfold oriented in Hfx. rewrite value_scale in Hfx.
      assert (Hcrease := describes_crease net Hnet st j n z Hst Hready x y Hx Hy ltac:(lra)).
      cbn [andb].
      intros (a & p & Hminus & (b & q & Hzero & Hplus)%andthen_accepted)%andthen_accepted.
      apply IH in Hminus as (minus & ? & ->);
        [|apply (describes_side net Hnet st j n z Hst Hready _ x), sign_of_iff; easy || lra
         |trivial].
      apply IH in Hplus as (plus & ? & ->);
        [|apply (describes_side net Hnet st j n z Hst Hready _ y), sign_of_iff; easy|trivial].
      assert (exists zero, lists (store (decided st) j Zero) zero /\
                           b = fold_left visit zero (fold_left visit minus seen))
                             as (zero & ? & ->).
      { destruct (Nat.leb_spec min_dim (pred (dim st))); [now apply IH in Hzero|].
        injection Hzero as <- _. exists []. split; [now apply (lists_nothing _ Hcrease)|trivial]. }
      exists (minus ++ zero ++ plus). split; [|now rewrite !fold_left_app].
      apply (lists_split st j n z Hst Hready
               (fun v => match v with Minus => minus | Zero => zero | Plus => plus end)).
      now intros [].
  Qed.
End Soundness.
