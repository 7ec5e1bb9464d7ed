(** If the checker of Refuter.v accepts, no input has the property. The proof follows one input
    down the tree, to a leaf that refutes its case. *)

From Coq Require Import Bool List QArith Qreals Reals Lra Lia.
From Crease Require Import Meaning Checker Evidence Nodes Soundness Refuter.
Import ListNotations.
Local Open Scope R_scope.

Definition is_true_at (x : point) (f : fact) : Prop :=
  0 <= value (snd f) x /\ (fst f = true -> 0 < value (snd f) x).

Lemma weak_fact x u : 0 <= value u x -> is_true_at x (false, u).
Proof. easy. Qed.

Lemma fact_at_true x fs i : Forall (is_true_at x) fs -> is_true_at x (fact_at fs i).
Proof.
  rewrite Forall_forall. unfold fact_at. intro H.
  destruct (nth_in_or_default i fs (false, [])) as [| ->]; [auto|apply weak_fact, Rle_refl].
Qed.

Lemma combination_nonnegative x rs : Forall (fun r => 0 <= value r x) rs ->
  forall ms, forallb (Z.leb 0) ms = true -> 0 <= value (combination rs ms) x.
Proof.
  induction 1 as [|r rs Hr _ IH]; intros [|m ms]; try (intros _; apply Rle_refl).
  cbn [forallb combination]. rewrite andb_true_iff, Z.leb_le, value_plus, value_scale.
  intros [?%IZR_le ?%IH]. nra.
Qed.

Lemma bounds_sound solve fs names g x :
  bounds solve fs names g = true -> Forall (is_true_at x) fs -> 0 <= value g x.
Proof.
  unfold bounds. set (rs := map _ names). destruct (express solve rs g) as [[c ms]|]; [|easy].
  rewrite !andb_true_iff, Z.ltb_lt. intros [[Hc%IZR_lt Hms] Hzero] Hx.
  apply (combination_nonnegative x rs) in Hms.
  - assert (H : value (plus (scale (- c) g) (combination rs ms)) x = 0) by now apply linear_zero.
    rewrite value_plus, value_scale, opp_IZR in H. nra.
  - apply Forall_map, Forall_forall. intros i _. now apply fact_at_true.
Qed.

Lemma closed_walls_true x ranges : forall first,
  in_closed_box ranges (fun i => x (first + i)%nat) ->
  Forall (is_true_at x) (closed_walls first ranges).
Proof.
  induction ranges as [|[lo hi] ranges IH]; intros first Hx; [constructor|].
  apply Forall_app. split.
  - specialize (Hx O lo hi eq_refl). cbv beta in Hx. rewrite Nat.add_0_r in Hx.
    assert (0 < IZR (Zpos (Qden lo))) by now apply IZR_lt.
    assert (0 < IZR (Zpos (Qden hi))) by now apply IZR_lt.
    destruct (Qeq_bool lo hi); repeat apply Forall_cons; trivial; apply weak_fact;
      rewrite ?value_scale, value_wall; nra.
  - apply IH. intro i. rewrite Nat.add_succ_comm. apply (Hx (S i)).
Qed.

Lemma input_form_denotes ranges i x :
  in_closed_box ranges x -> denotes (input_form ranges i) x (x i).
Proof.
  intro Hx. assert (denotes (basis (S i), 1%Z) x (x i)).
  { split; [easy|]. unfold fst, snd. rewrite value_basis. ring. }
  unfold input_form. destruct (nth_error ranges i) as [[lo hi]|] eqn:E; [|trivial].
  destruct (Qeq_bool lo hi) eqn:Hfixed; [|trivial]. apply Qeq_bool_iff, Qeq_eqR in Hfixed.
  apply Hx in E. replace (x i) with (Q2R lo) by lra. apply denotes_constant.
Qed.

Section Following.
  Context {place : Type}.
  Variables (next : place -> option (deduction * place)) (solve : solver).
  Variables (net : network) (hidden : nat) (x : point).
  Hypothesis Hnet : feeds_forward (neurons net) (inputs net) = true.

  Let signal := signals (neurons net) (inputs net) x.

  (** [x] is in the node's cell, and the node's forms give its signals. *)
  Record contains (st : node) : Prop := {
    facts_true : Forall (is_true_at x) (facts st);
    known_true : forall i f, nth i (known st) None = Some f -> denotes f x (signal i)
  }.

  Lemma contains_first ranges : in_closed_box ranges x -> contains (first_node net ranges).
  Proof.
    intro Hx. split; cbn [facts known first_node].
    - constructor; [|now apply closed_walls_true]. unfold is_true_at, snd.
      rewrite value_constant. lra.
    - intros i f. rewrite nth_tabulated. destruct (Nat.ltb_spec i (inputs net)); [|easy].
      intros [= <-]. unfold signal. rewrite signals_early by trivial. now apply input_form_denotes.
  Qed.

  Lemma awaits_sound st j n z : contains st -> awaits net st j = Some (n, z) ->
    exists v, denotes z x v /\ signal (inputs net + j)%nat = activation n v.
  Proof.
    intro Hst. unfold awaits. destruct (nth_error (neurons net) j) as [m|] eqn:Hj; [|easy].
    destruct (nth _ (known st) None); [easy|]. destruct (weigh _ _ _) as [f|] eqn:Hf; [|easy].
    intros [= -> ->]. exists (preactivation n signal). split; [|now apply forward_nth].
    revert Hf. apply weigh_denotes, Hst.
  Qed.

  Lemma contains_decide st j n z s new_facts : contains st -> awaits net st j = Some (n, z) ->
    0 <= value (towards s (fst z)) x \/ Q2R (slope n) = 1 -> Forall (is_true_at x) new_facts ->
    contains (decide net st j n z s new_facts).
  Proof.
    intros Hst Hj Hside Hnew. destruct (awaits_sound _ _ _ _ Hst Hj) as (v & Hv & Hsignal).
    split; cbn [facts known decide]; [apply Forall_app; split; [apply Hst|trivial]|].
    intros i f. rewrite nth_store.
    destruct (Nat.eqb_spec i (inputs net + j)) as [->|]; [|apply Hst]. intros [= <-].
    rewrite Hsignal. pose proof Hv as [Hpositive%IZR_lt Hvalue]. unfold activation.
    destruct s; cbn [towards] in Hside; rewrite ?value_scale, Hvalue in Hside.
    - replace (if Rlt_dec 0 v then _ else _) with (Q2R (slope n) * v); [now apply denotes_times|].
      destruct (Rlt_dec 0 v), Hside; nra.
    - replace (if Rlt_dec 0 v then _ else _) with v; [trivial|].
      destruct (Rlt_dec 0 v), Hside; try nra. replace v with 0 by nra. ring.
  Qed.

  Lemma contains_outputs st : contains st -> contains (with_outputs net hidden st).
  Proof.
    unfold with_outputs. revert st. induction (seq _ _) as [|j later IH]; intros st Hst; [trivial|].
    apply IH. unfold pass_on. destruct (awaits net st j) as [[n z]|] eqn:Hj; [|trivial].
    destruct (Qeq_bool (slope n) 1) eqn:Hslope; [|trivial]. apply Qeq_bool_iff, Qeq_eqR in Hslope.
    apply contains_decide; trivial. right. lra.
  Qed.

  Lemma assume_true st case : contains st -> Forall (meets signal) case ->
    forall assumed, assume (known st) case = Some assumed -> Forall (is_true_at x) assumed.
  Proof.
    intro Hst. induction 1 as [|c case Hc _ IH]; intro assumed; simpl; [now intros [= <-]|].
    destruct (weigh _ _ _) as [f|] eqn:Hf, (assume _ case); try easy. intros [= <-].
    constructor; [|now apply IH].
    apply (weigh_denotes _ _ _ _ _ (known_true _ Hst)) in Hf as [Hpositive%IZR_lt Hvalue].
    unfold meets in Hc. split; cbn [fst snd]; rewrite Hvalue; destruct (is_strict c); easy || nra.
  Qed.

  Variable case : list inequality.
  Hypothesis Hcase : Forall (meets signal) case.

  Lemma case_stands st names : contains st -> refutes_case solve st case names <> true.
  Proof.
    intro Hst. unfold refutes_case. destruct (assume _ _) as [assumed|] eqn:E, names; try easy.
    assert (Hfacts : Forall (is_true_at x) (facts st ++ assumed)).
    { apply Forall_app. split; [apply Hst|now apply (assume_true st case)]. }
    intros [Hstrict Hbound]%andb_true_iff. apply (fact_at_true x _ _ Hfacts) in Hstrict.
    apply (bounds_sound _ _ _ _ x) in Hbound; [|trivial]. rewrite value_scale in Hbound. lra.
  Qed.

  Lemma cases_stand st cases : contains st -> In case cases ->
    forall lists, refutes_cases solve st cases lists <> true.
  Proof.
    intro Hst. induction cases as [|c cases IH]; [easy|]. intros Hin [|names lists]; [easy|].
    intros [Hfirst Hrest]%andb_true_iff. destruct Hin as [->|Hin].
    - now apply (case_stands st names).
    - now apply (IH Hin lists).
  Qed.

  Lemma descend_rejects cases : In case cases -> forall undecided st here rest,
    contains st -> descend next solve net hidden cases undecided st here <> Accepted tt rest.
  Proof.
    intro Hin. induction undecided as [|undecided IH]; intros st here rest Hst; cbn [descend];
      destruct (next here) as [[[s j names|j|lists] after]|]; try easy.
    - destruct (refutes_cases _ _ _ _) eqn:E; [|easy].
      now apply cases_stand in E; [|apply contains_outputs|].
    - destruct (awaits net st j) as [[n z]|] eqn:Hj; [|easy].
      destruct (bounds _ _ _ _) eqn:E; [|easy]. apply IH, contains_decide; trivial.
      left. apply (bounds_sound _ _ _ _ _ E), Hst.
    - destruct (awaits net st j) as [[n z]|] eqn:Hj; [|easy].
      intros ([] & p & Hoff & Hon)%andthen_accepted.
      assert (0 <= value (towards Off (fst z)) x \/ 0 <= value (towards On (fst z)) x) as [|].
      { cbn [towards]. rewrite value_scale. lra. }
      + revert Hoff. apply IH, contains_decide; auto using weak_fact.
      + revert Hon. apply IH, contains_decide; auto using weak_fact.
  Qed.

  Lemma parts_reject p property :
    In p property -> in_closed_box (ranges p) x -> In case (cases p) ->
    forall here rest, refute_parts next solve net hidden property here <> Accepted tt rest.
  Proof.
    intros Hp Hx Hin. induction property as [|q property IH]; [easy|].
    intros here rest ([] & after & Hfirst & Hrest)%andthen_accepted. destruct Hp as [->|Hp].
    - revert Hfirst. now apply descend_rejects, contains_first.
    - now apply IH in Hrest.
  Qed.
End Following.

(** Whatever the file and the solver. *)
Theorem no_input_has_the_property {place} (next : place -> option (deduction * place))
    solve net hidden property start rest :
  refute next solve net hidden property start = Accepted tt rest ->
  forall x, ~ has_property net property x.
Proof.
  unfold refute. destruct (feeds_forward _ _) eqn:Hnet; [|easy].
  intros H x (p & case & Hp & Hx & Hin & Hcase). revert H.
  now apply (parts_reject next solve net hidden x Hnet case Hcase p).
Qed.
