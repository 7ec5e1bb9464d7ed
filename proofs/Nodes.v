(** The invariant of the checker's state: it holds at the root, and passes to each child. *)

From Coq Require Import Bool List QArith Qreals Reals Lra Lia.
From Crease Require Import Meaning Geometry Checker Evidence.
Import ListNotations.
Local Open Scope R_scope.

(** * Every neuron can be read off the signals at the end of the forward pass *)

Lemma signals_early i ns :
  forall next signal, (i < next)%nat -> signals ns next signal i = signal i.
Proof.
  induction ns as [|n ns IH]; intros next signal Hi; simpl; [trivial|].
  rewrite IH by lia. destruct (Nat.eqb_spec i next); [lia|trivial].
Qed.

Lemma preactivation_early n ns next signal :
  forallb (fun t => fst t <? next)%nat (weights n) = true ->
  preactivation n (signals ns next signal) = preactivation n signal.
Proof.
  unfold preactivation, weighted_sum. induction (weights n) as [|[i w] terms IH]; simpl; [trivial|].
  rewrite andb_true_iff, Nat.ltb_lt. intros [? ?]. now rewrite IH, signals_early.
Qed.

Lemma forward_length ns : forall next signal, length (forward ns next signal) = length ns.
Proof. induction ns; simpl; auto. Qed.

Lemma forward_nth n ns : forall j next signal,
  feeds_forward ns next = true -> nth_error ns j = Some n ->
  let z := preactivation n (signals ns next signal) in
  nth_error (forward ns next signal) j = Some (sign_of z) /\
  signals ns next signal (next + j) = activation n z.
Proof.
  induction ns as [|m ns IH]; intros [|j] next signal Hwf Hj; try easy;
    apply andb_true_iff in Hwf as [Hm Hns].
  - injection Hj as ->. rewrite preactivation_early by trivial. split; [trivial|]. simpl.
    now rewrite signals_early, Nat.add_0_r, Nat.eqb_refl by lia.
  - rewrite <- Nat.add_succ_comm. now apply (IH j (S next)).
Qed.

Lemma weigh_denotes known x signal b terms :
  (forall i f, nth i known None = Some f -> denotes f x (signal i)) ->
  forall f, weigh known b terms = Some f -> denotes f x (weighted_sum b terms signal).
Proof.
  intro Hknown. unfold weighted_sum.
  induction terms as [|[i w] terms IH]; intro f; cbn [weigh fold_right].
  - intros [= <-]. apply denotes_constant.
  - destruct (nth i known None) eqn:E, (weigh known b terms); try easy.
    intros [= <-]. apply denotes_sum; [now apply denotes_times, Hknown|now apply IH].
Qed.

(** * Partial sign sequences *)

Lemma nth_store {T} (v : T) i : forall l j,
  nth j (store l i v) None = if j =? i then Some v else nth j l None.
Proof.
  induction i as [|i IH]; intros [|a l] [|j]; simpl; rewrite ?IH; trivial; now destruct j.
Qed.

Lemma nth_tabulated {T} (f : nat -> T) n i :
  nth i (map (fun i => Some (f i)) (seq 0 n)) None = if i <? n then Some (f i) else None.
Proof.
  destruct (Nat.ltb_spec i n); [|apply nth_overflow; now rewrite map_length, seq_length].
  apply nth_error_nth, (map_nth_error (fun i => Some (f i))).
  now rewrite (nth_error_nth' _ O), seq_nth by now rewrite ?seq_length.
Qed.

Definition agrees (known : list (option sign)) (s : list sign) : Prop :=
  forall j v, nth j known None = Some v -> nth_error s j = Some v.

Lemma agrees_store known j v s : nth j known None = None ->
  agrees (store known j v) s <-> agrees known s /\ nth_error s j = Some v.
Proof.
  intro Hj. split.
  - intro H. split; [intros i w ?|]; apply H; rewrite nth_store; [|now rewrite Nat.eqb_refl].
    destruct (Nat.eqb_spec i j); congruence.
  - intros [H ?] i w. rewrite nth_store. destruct (Nat.eqb_spec i j); [congruence|apply H].
Qed.

Lemma agrees_complete known : forall s t, complete known = Some s -> length t = length s ->
  agrees known t <-> t = s.
Proof.
  induction known as [|[v|] known IH]; intros s t; simpl; try easy.
  - intros [= <-]. destruct t; [|easy]. intros _. split; [trivial|]. now intros _ [|j].
  - destruct (complete known) as [s'|]; [|easy]. intros [= <-]. destruct t as [|w t]; [easy|].
    intros [= Hlength]. specialize (IH _ _ eq_refl Hlength). split.
    + intro H. f_equal; [now injection (H O v eq_refl)|]. apply IH. intro j. apply (H (S j)).
    + intros [= -> E] [|j] u; [trivial|]. now apply IH.
Qed.

(** * The walls of the box *)

Lemma value_wall i c x : value (wall i c) x = IZR (Zpos (Qden c)) * (x i - Q2R c).
Proof.
  unfold wall, Q2R. rewrite value_plus, value_scale, value_basis, value_constant, opp_IZR.
  field. now apply not_0_IZR.
Qed.

Lemma holds_walls x ranges : forall first, Forall (holds x) (walls first ranges) <->
  forall i lo hi, nth_error ranges i = Some (lo, hi) -> Q2R lo < x (first + i)%nat < Q2R hi.
Proof.
  induction ranges as [|[a b] ranges IH]; intro first; cbn [walls].
  { split; [now intros _ [|i]|constructor]. }
  rewrite !Forall_cons_iff, !holds_row_for, !sign_of_iff, !value_wall, IH.
  assert (0 < IZR (Zpos (Qden a))) by now apply IZR_lt.
  assert (0 < IZR (Zpos (Qden b))) by now apply IZR_lt. split.
  - intros (? & ? & Hrest) [|i] lo hi; [|rewrite <- Nat.add_succ_comm; apply Hrest].
    intros [= <- <-]. rewrite Nat.add_0_r. nra.
  - intro Hall. pose proof (Hall O a b eq_refl) as Hfirst. rewrite Nat.add_0_r in Hfirst.
    split; [nra|]. split; [nra|]. intro i. rewrite Nat.add_succ_comm. apply (Hall (S i)).
Qed.

Lemma walls_positive ranges : forall first r, In r (walls first ranges) -> fst r = Positive.
Proof. induction ranges as [|[a b] ranges IH]; [easy|]. intros first r [<-|[<-|?]]; eauto. Qed.

Section Nodes.
  Variable net : network.
  Hypothesis Hnet : well_formed net = true.

  Let d := inputs net.
  Let signal := signals (neurons net) d.

  Definition inside (st : state) : point -> Prop := polyhedron d (rows st).

  Record describes (st : state) : Prop := {
    inside_iff : forall x, inside st x <-> domain net x /\ agrees (decided st) (signs net x);
    forms_denote : forall i f x, nth i (forms st) None = Some f -> inside st x ->
                   denotes f x (signal x i);
    inside_some : exists x, inside st x;
    hull_dimension : dimension (hull d (rows st)) (dim st);
    hull_whole : (d <= dim st)%nat -> forall x, space d x -> hull d (rows st) x
  }.

  Lemma inside_root x : inside (root net) x <-> domain net x.
  Proof.
    unfold inside, polyhedron, domain. cbn [rows root].
    rewrite Forall_cons_iff, Forall_app, holds_walls, Forall_map. split; [tauto|].
    intros [? ?]. repeat (split; trivial).
    - unfold holds. simpl. rewrite value_constant. lra.
    - now apply Forall_forall.
  Qed.

  Lemma domain_some : exists x, domain net x.
  Proof.
    unfold well_formed in Hnet. rewrite !andb_true_iff, Nat.leb_le, forallb_forall in Hnet.
    destruct Hnet as [[_ Hlength] Hranges].
    exists (fun i => match nth_error (box net) i with
                     | Some (lo, hi) => (Q2R lo + Q2R hi) / 2 | None => 0 end). split.
    - intros i Hi. now rewrite (proj2 (nth_error_None _ _)) by lia.
    - intros i lo hi E. rewrite E. apply nth_error_In, Hranges in E.
      rewrite negb_true_iff, <- not_true_iff_false, Qle_bool_iff in E.
      apply Qnot_le_lt, Qlt_Rlt in E. lra.
  Qed.

  Lemma hull_root x : space d x <-> hull d (rows (root net)) x.
  Proof.
    split; [|now intros []]. split; [trivial|]. apply Forall_forall.
    intros r [<-|[(u & <- & _)%in_map_iff|E%walls_positive]%in_app_or]; try easy. congruence.
  Qed.

  Lemma describes_root : describes (root net).
  Proof.
    split.
    - intro x. rewrite inside_root. split; [|tauto]. split; [trivial|]. now intros [|j].
    - cbn [forms root]. rewrite map_map. intros i f x.
      rewrite (nth_tabulated (fun i => (basis (S i), 1%Z))).
      destruct (Nat.ltb_spec i (inputs net)); [|easy]. intros [= <-] _. split; [easy|].
      unfold signal, fst, snd. rewrite value_basis, signals_early by trivial. ring.
    - destruct domain_some as [x ?]. exists x. now apply inside_root.
    - apply (dimension_same _ _ _ (dimension_space d)), hull_root.
    - intros _. apply hull_root.
  Qed.

  Section Step.
    Variables (st : state) (j : nat) (n : neuron) (z : fraction).
    Hypothesis Hst : describes st.
    Hypothesis Hready : ready net st j = Some (n, z).

    Lemma ready_undecided : nth j (decided st) None = None.
    Proof.
      unfold ready in Hready. now destruct (nth_error (neurons net) j), (nth j (decided st) None).
    Qed.

    Lemma ready_sound x : inside st x -> exists v, denotes z x v /\
      nth_error (signs net x) j = Some (sign_of v) /\ signal x (d + j)%nat = activation n v.
    Proof.
      intro Hx. pose proof Hready as H. unfold ready in H. rewrite ready_undecided in H.
      destruct (nth_error (neurons net) j) as [m|] eqn:Hj; [|easy].
      destruct (weigh (forms st) (bias m) (weights m)) as [f|] eqn:Hf; [|easy].
      injection H as -> ->.
      exists (preactivation n (signal x)). split.
      { revert Hf. apply weigh_denotes. intros i f ?. now apply (forms_denote st). }
      apply forward_nth; [|trivial]. unfold well_formed in Hnet. rewrite !andb_true_iff in Hnet.
      tauto.
    Qed.

    Lemma ready_sign x :
      inside st x -> nth_error (signs net x) j = Some (sign_of (value (fst z) x)).
    Proof. intros (v & Hv & -> & _)%ready_sound. f_equal. now apply denotes_sign. Qed.

    Lemma describes_child s new_rows k : let next := child net st j n z s new_rows k in
      (forall x, inside next x <-> inside st x /\ sign_of (value (fst z) x) = s) ->
      (exists x, inside next x) -> dimension (hull d (rows next)) k ->
      ((d <= k)%nat -> forall x, space d x -> hull d (rows next) x) -> describes next.
    Proof.
      intros next Hinside ? ? ?. split; trivial.
      - intro x. rewrite Hinside. cbn [decided next child].
        rewrite agrees_store by apply ready_undecided.
        rewrite <- and_assoc, <- (inside_iff st Hst).
        split; intros [Hx E]; (split; [trivial|]); rewrite (ready_sign x Hx) in *; congruence.
      - intros i f x. cbn [forms next child]. rewrite nth_store, Hinside. intros E [Hx Hs].
        destruct (Nat.eqb_spec i (inputs net + j)) as [->|]; [|now apply (forms_denote st)].
        destruct (ready_sound x Hx) as (v & Hv & _ & Hsignal). fold d. rewrite Hsignal.
        rewrite <- (denotes_sign _ _ _ Hv), sign_of_iff in Hs. injection E as <-. unfold activation.
        destruct s, (Rlt_dec 0 v); trivial; try lra; now apply denotes_times.
    Qed.

    Lemma describes_kept s : (forall x, inside st x -> sign_of (value (fst z) x) = s) ->
      describes (child net st j n z s [] (dim st)).
    Proof.
      intro H. apply describes_child; unfold inside; cbn [rows child]; rewrite app_nil_r;
        try apply Hst.
      intuition.
    Qed.

    Lemma describes_side s x : s <> Zero -> inside st x -> sign_of (value (fst z) x) = s ->
      describes (child net st j n z s [row_for s (fst z)] (dim st)).
    Proof.
      intros Hs Hx E.
      apply describes_child; [apply polyhedron_add|exists x; now apply polyhedron_add| |].
      - apply (dimension_same _ _ _ (hull_dimension st Hst)). intro y. cbn [rows child].
        rewrite hull_add. tauto.
      - intros ? y ?. apply hull_add. split; [now apply Hst|easy].
    Qed.

    Lemma describes_crease x y :
      inside st x -> inside st y -> value (fst z) x < 0 < value (fst z) y ->
      describes (child net st j n z Zero [row_for Zero (fst z)] (pred (dim st))).
    Proof.
      intros Hx Hy Hf. destruct (polyhedron_crossing _ _ _ _ _ Hx Hy Hf) as (p & Hp & Hzero).
      destruct (dimension_section (hull d (rows st)) (value (fst z)) p x (dim st))
        as (k & Hk & Hdim);
        auto using hull_flat, value_affine, polyhedron_hull, hull_dimension; [lra|].
      apply describes_child;
        [apply polyhedron_add|exists p; apply polyhedron_add; now rewrite sign_of_iff| |].
      - rewrite Hk. apply (dimension_same _ _ _ Hdim). intro q. cbn [rows child].
        rewrite hull_add. unfold section. tauto.
      - enough (dim st <= d)%nat by lia.
        apply (at_least_space _ _ _ (proj1 (hull_dimension st Hst))). now intros q [].
    Qed.
  End Step.
End Nodes.
