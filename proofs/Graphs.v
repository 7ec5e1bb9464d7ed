(** Counting the edges of a graph whose nodes are told apart by bits. No network appears here. *)

From Coq Require Import Bool List Arith Lia.
Import ListNotations.

Lemma injection_length {A B} (f : A -> B) l m : NoDup l -> (forall a, In a l -> In (f a) m) ->
  (forall a b, In a l -> In b l -> f a = f b -> a = b) -> length l <= length m.
Proof.
  intros Hl Hinto Hinjective. rewrite <- (map_length f). apply NoDup_incl_length.
  - clear Hinto. induction Hl as [|a l Ha _ IH]; constructor; [|auto with datatypes].
    intros (b & E & Hb)%in_map_iff. apply Ha. rewrite <- (Hinjective b a); auto with datatypes.
  - intros ? (a & <- & ?)%in_map_iff. auto.
Qed.

(** a log a + b log b + 2 min(a, b) <= (a + b) log (a + b). *)
Lemma entropy_step a b c : c <= 2 * a -> c <= 2 * b -> a ^ a * b ^ b * 2 ^ c <= (a + b) ^ (a + b).
Proof.
  enough (H : forall a e, a ^ a * (a + e) ^ (a + e) * 2 ^ (2 * a) <= (a + (a + e)) ^ (a + (a + e))).
  { intros Ha Hb. apply (Nat.pow_le_mono_r 2) in Ha, Hb; try easy.
    destruct (Nat.le_ge_cases a b); [|rewrite (Nat.add_comm a), (Nat.mul_comm (a ^ a))].
    - replace b with (a + (b - a)) by lia. etransitivity; [|apply H]. now apply Nat.mul_le_mono_l.
    - replace a with (b + (a - b)) by lia. etransitivity; [|apply H]. now apply Nat.mul_le_mono_l. }
  clear. intros a e. set (n := a + (a + e)).
  assert (Hpairs : (a * (a + e) * 2 ^ 2) ^ a <= (n * n) ^ a).
  { apply Nat.pow_le_mono_l. unfold n. simpl. nia. }
  assert (Hrest : (a + e) ^ e <= n ^ e) by (apply Nat.pow_le_mono_l; lia).
  unfold n at 2. rewrite !Nat.pow_add_r, Nat.pow_mul_r. rewrite !Nat.pow_mul_l in Hpairs.
  pose proof (Nat.mul_le_mono _ _ _ _ Hpairs Hrest). lia.
Qed.

Section Logarithm.
  Context {T : Type}.
  Variables (edge : T -> T -> Prop) (bit : T -> nat -> bool) (bits : nat).

  Definition agree (j : nat) (a b : T) : Prop := forall i, i < j -> bit a i = bit b i.

  Hypothesis edge_symmetric : forall a b, edge a b -> edge b a.
  Hypothesis edge_differs : forall a b, edge a b -> ~ agree bits a b.

  (** The edges whose ends first differ in bit [j] form a matching. *)
  Hypothesis edge_matching : forall j a b c, edge a b -> edge a c -> agree j a b ->
    bit a j <> bit b j -> bit a j <> bit c j -> b = c.

  Definition spans (nodes : list T) (pairs : list (T * T)) : Prop :=
    NoDup pairs /\ forall a b, In (a, b) pairs -> edge a b /\ In a nodes /\ In b nodes.

  Let alike j nodes := forall a b, In a nodes -> In b nodes -> agree j a b.
  Let half j v (nodes : list T) := filter (fun a => eqb (bit a j) v) nodes.
  Let quarter j v w (pairs : list (T * T)) :=
    filter (fun p => eqb (bit (fst p) j) v && eqb (bit (snd p) j) w) pairs.

  Let in_half j v nodes a : In a (half j v nodes) <-> In a nodes /\ bit a j = v.
  Proof. unfold half. now rewrite filter_In, eqb_true_iff. Qed.

  Let in_quarter j v w pairs a b :
    In (a, b) (quarter j v w pairs) <-> In (a, b) pairs /\ bit a j = v /\ bit b j = w.
  Proof. unfold quarter. now rewrite filter_In, andb_true_iff, !eqb_true_iff. Qed.

  Lemma crossing_pairs j v nodes pairs : alike j nodes -> spans nodes pairs -> forall w,
    length (quarter j v (negb v) pairs) <= length (half j w nodes).
  Proof.
    intros Halike [Honce Hpairs] w.
    apply (injection_length (if eqb v w then fst else snd)); [now apply NoDup_filter| |].
    - intros [a b] ((_ & ? & ?)%Hpairs & ? & ?)%in_quarter. apply in_half. now destruct v, w.
    - intros [a b] [c e] ((? & ? & ?)%Hpairs & ? & ?)%in_quarter
                         ((? & _)%Hpairs & ? & ?)%in_quarter.
      destruct (eqb v w); simpl; intros <-; f_equal;
        [apply (edge_matching j a)|apply (edge_matching j b)]; auto;
        destruct v; simpl in *; congruence.
  Qed.

  Lemma pairs_from remaining : forall j nodes pairs, j + remaining = bits -> alike j nodes ->
    spans nodes pairs -> 2 ^ length pairs <= length nodes ^ length nodes.
  Proof.
    induction remaining as [|remaining IH]; intros j nodes pairs Hj Halike Hspans.
    { destruct pairs as [|[a b] pairs].
      - destruct (length nodes); [trivial|]. now apply Nat.neq_0_lt_0, Nat.pow_nonzero.
      - destruct (proj2 Hspans a b) as (Hedge & ? & ?); [now left|].
        elim (edge_differs _ _ Hedge). replace bits with j by lia. auto. }
    assert (Hwithin : forall v,
      2 ^ length (quarter j v v pairs) <= length (half j v nodes) ^ length (half j v nodes)).
    { intro v. apply (IH (S j)); [lia| |split; [apply NoDup_filter, Hspans|]].
      - intros a b [? ?]%in_half [? ?]%in_half i Hi.
        destruct (Nat.eq_dec i j) as [->|]; [congruence|]. apply Halike; trivial. lia.
      - intros a b (H%Hspans & ? & ?)%in_quarter. rewrite !in_half. tauto. }
    assert (length nodes = length (half j true nodes) + length (half j false nodes)) as ->.
    { clear. induction nodes as [|a nodes IH]; simpl; [trivial|]. destruct (bit a j); simpl; lia. }
    assert (length pairs =
      length (quarter j true true pairs) + length (quarter j false false pairs) +
      (length (quarter j true false pairs) + length (quarter j false true pairs))) as ->.
    { clear. induction pairs as [|[a b] pairs IH]; simpl; [trivial|].
      destruct (bit a j), (bit b j); simpl; lia. }
    rewrite 2 (Nat.pow_add_r 2). eapply Nat.le_trans; [|apply entropy_step].
    - apply Nat.mul_le_mono_r, Nat.mul_le_mono; apply Hwithin.
    - pose proof (crossing_pairs j true _ _ Halike Hspans true).
      pose proof (crossing_pairs j false _ _ Halike Hspans true). simpl negb in *. lia.
    - pose proof (crossing_pairs j true _ _ Halike Hspans false).
      pose proof (crossing_pairs j false _ _ Halike Hspans false). simpl negb in *. lia.
  Qed.

  (** N nodes span at most N log2 N ordered pairs. *)
  Theorem pairs_at_most_log nodes pairs :
    spans nodes pairs -> 2 ^ length pairs <= length nodes ^ length nodes.
  Proof. now apply (pairs_from bits 0). Qed.
End Logarithm.
