(** What the checker's integer arithmetic means over the reals. *)

From Coq Require Import Bool List QArith Qreals Reals Lra Lia.
From Crease Require Import Meaning Geometry Checker.
Import ListNotations.
Local Open Scope R_scope.

(** * Forms *)

Fixpoint linear (u : vector) (x : point) : R :=
  match u with [] => 0 | a :: u => IZR a * x O + linear u (fun i => x (S i)) end.

Definition value (u : vector) (x : point) : R :=
  linear u (fun i => match i with O => 1 | S i => x i end).

Lemma linear_scale c u : forall x, linear (scale c u) x = IZR c * linear u x.
Proof. induction u as [|a u IH]; intro x; simpl; [|rewrite IH, mult_IZR]; ring. Qed.

Lemma linear_plus u : forall v x, linear (plus u v) x = linear u x + linear v x.
Proof. induction u as [|a u IH]; intros [|b v] x; simpl; rewrite ?IH, ?plus_IZR; ring. Qed.

Lemma linear_basis i : forall x, linear (basis i) x = x i.
Proof. unfold basis. induction i as [|i IH]; intro x; simpl; rewrite ?IH; ring. Qed.

Lemma linear_zero u : forallb (Z.eqb 0) u = true -> forall x, linear u x = 0.
Proof.
  induction u as [|[| |] u IH]; try easy. intros H x. simpl. rewrite (IH H). ring.
Qed.

Lemma linear_combination a b c u : forall w x y z, (forall i, w i = a * x i + b * y i + c * z i) ->
  linear u w = a * linear u x + b * linear u y + c * linear u z.
Proof.
  induction u as [|e u IH]; intros w x y z H; simpl; [ring|].
  rewrite H, (IH _ (fun i => x (S i)) (fun i => y (S i)) (fun i => z (S i))) by auto. ring.
Qed.

Lemma linear_dot u : forall p, linear u (fun i => IZR (nth i p 0%Z)) = IZR (dot u p).
Proof.
  induction u as [|a u IH]; intros [|b p]; simpl; trivial.
  - rewrite (linear_combination 0 0 0 u _ (fun _ => 0) (fun _ => 0) (fun _ => 0)); intros; ring.
  - rewrite IH, plus_IZR, mult_IZR. reflexivity.
Qed.

Lemma linear_bounded u : exists m, 0 < m /\
  forall eps x y, (forall i, Rabs (y i - x i) <= eps) -> linear u x - m * eps <= linear u y.
Proof.
  induction u as [|a u (m & Hm & IH)].
  - exists 1. split; [lra|]. intros eps x y H. specialize (H O). simpl. split_Rabs; lra.
  - exists (m + Rabs (IZR a)). pose proof (Rabs_pos (IZR a)). split; [lra|]. intros eps x y Hnear.
    specialize (IH eps _ _ (fun i => Hnear (S i))). specialize (Hnear O). simpl. split_Rabs; nra.
Qed.

Lemma value_scale c u x : value (scale c u) x = IZR c * value u x.
Proof. apply linear_scale. Qed.

Lemma value_plus u v x : value (plus u v) x = value u x + value v x.
Proof. apply linear_plus. Qed.

Lemma value_basis i x : value (basis (S i)) x = x i.
Proof. unfold value. now rewrite linear_basis. Qed.

Lemma value_constant c x : value [c] x = IZR c.
Proof. unfold value. simpl. ring. Qed.

Lemma value_affine u : affine (value u).
Proof.
  intros x t y z. transitivity (1 * value u x + t * value u y + - t * value u z); [|ring].
  apply linear_combination. intros [|i]; unfold move; ring.
Qed.

Definition denotes (f : fraction) (x : point) (z : R) : Prop :=
  (0 < snd f)%Z /\ value (fst f) x = IZR (snd f) * z.

Lemma denotes_times q f x z : denotes f x z -> denotes (times q f) x (Q2R q * z).
Proof.
  destruct f as [u a]. unfold denotes, times, Q2R, fst, snd. intros [Ha E]. split; [lia|].
  rewrite value_scale, E, mult_IZR. field. now apply not_0_IZR.
Qed.

Lemma denotes_constant q x : denotes (times q ([1], 1)%Z) x (Q2R q).
Proof.
  rewrite <- Rmult_1_r. apply denotes_times. split; [easy|]. simpl. rewrite value_constant. ring.
Qed.

Lemma denotes_sum f g x y z : denotes f x y -> denotes g x z -> denotes (sum f g) x (y + z).
Proof.
  destruct f as [u a], g as [v b]. unfold denotes, sum, fst, snd. intros [Ha Eu] [Hb Ev].
  destruct (Z.gcd_divide_l a b) as [a' Ea], (Z.gcd_divide_r a b) as [b' Eb].
  pose proof (Z.gcd_nonneg a b). revert Ea Eb H. generalize (Z.gcd a b). intros g -> -> Hg.
  rewrite !Z.div_mul by nia. split; [assert (0 < b')%Z; nia|].
  rewrite value_plus, !value_scale, Eu, Ev, !mult_IZR. ring.
Qed.

(** * Signs *)

Lemma sign_of_iff z s :
  sign_of z = s <-> match s with Minus => z < 0 | Zero => z = 0 | Plus => 0 < z end.
Proof.
  unfold sign_of. destruct (Rlt_dec 0 z), (Rlt_dec z 0), s; split; try easy; intro; lra.
Qed.

Lemma denotes_sign f x z : denotes f x z -> sign_of z = sign_of (value (fst f) x).
Proof.
  intros [Ha ->]. apply IZR_lt in Ha. symmetry. apply sign_of_iff.
  destruct (sign_of z) eqn:E; apply sign_of_iff in E; nra.
Qed.

Definition holds (x : point) (r : row) : Prop :=
  match fst r with
  | Free => True
  | Positive => 0 < value (snd r) x
  | Vanishing => value (snd r) x = 0
  end.

Lemma holds_row_for x s f : holds x (row_for s f) <-> sign_of (value f x) = s.
Proof. rewrite sign_of_iff. unfold holds. destruct s; simpl; rewrite ?value_scale; lra. Qed.

(** * Polyhedra *)

Definition polyhedron (d : nat) (rs : list row) (x : point) : Prop :=
  space d x /\ Forall (holds x) rs.

(** The flat that the equations among the rows describe. *)
Definition hull (d : nat) (rs : list row) (x : point) : Prop :=
  space d x /\ Forall (fun r => fst r = Vanishing -> value (snd r) x = 0) rs.

Lemma polyhedron_add d rs s f x :
  polyhedron d (rs ++ [row_for s f]) x <-> polyhedron d rs x /\ sign_of (value f x) = s.
Proof.
  unfold polyhedron. rewrite Forall_app, Forall_cons_iff, holds_row_for. intuition.
Qed.

Lemma hull_add d rs s f x :
  hull d (rs ++ [row_for s f]) x <-> hull d rs x /\ (s = Zero -> value f x = 0).
Proof.
  unfold hull. rewrite Forall_app, Forall_cons_iff. destruct s; simpl; intuition easy.
Qed.

Lemma polyhedron_hull d rs x : polyhedron d rs x -> hull d rs x.
Proof.
  intros [? H]. split; [trivial|]. revert H. apply Forall_impl. unfold holds.
  now intros r H E; rewrite E in H.
Qed.

Lemma hull_flat d rs : flat (hull d rs).
Proof.
  intros x t y z [? Hx] [? Hy] [? Hz]. split; [now apply space_flat|]. rewrite Forall_forall in *.
  intros r ? ?. rewrite value_affine, Hx, Hy, Hz by trivial. ring.
Qed.

Lemma polyhedron_open d rs x : polyhedron d rs x -> interior (hull d rs) (polyhedron d rs) x.
Proof.
  intro Hx. split; [now apply polyhedron_hull|]. destruct Hx as [_ Hx].
  induction Hx as [|[c u] rs Hr _ (eps & Heps & IH)].
  { exists 1. split; [lra|]. now intros y [? _] _. }
  assert (exists e, 0 < e /\ forall y, (forall i, Rabs (y i - x i) <= e) ->
            (c = Vanishing -> value u y = 0) -> holds y (c, u)) as (e & He & Hnear).
  { unfold holds in *. simpl in *. destruct c; [exists 1; intuition lra| |exists 1; intuition lra].
    destruct (linear_bounded u) as (m & Hm & Hu). set (e := value u x / (2 * m)).
    assert (0 < e) by (apply Rdiv_lt_0_compat; lra). exists e. split; [trivial|]. intros y Hy _.
    assert (2 * m * e = value u x) by (unfold e; field; lra).
    enough (value u x - m * e <= value u y) by lra.
    apply Hu. intros [|i]; [split_Rabs; lra|apply Hy]. }
  exists (Rmin eps e). split; [now apply Rmin_pos|]. intros y [Hy Hrs] Hclose.
  apply Forall_cons_iff in Hrs as [? ?]. pose proof (Rmin_l eps e). pose proof (Rmin_r eps e).
  split; [trivial|].
  constructor; [apply Hnear|apply IH]; try easy; intro i; specialize (Hclose i); lra.
Qed.

(** * A neuron keeps one sign *)

Lemma farkas_sound x rs : Forall (holds x) rs -> forall ms v strict,
  farkas rs ms = Some (v, strict) -> if strict then 0 < value v x else value v x = 0.
Proof.
  induction 1 as [|[c r] rs Hr _ IH]; intros [|m ms] v strict; simpl; try (now intros [= <- <-]).
  specialize (IH ms). destruct (farkas rs ms) as [[u b]|]; [|easy]. specialize (IH _ _ eq_refl).
  unfold holds in Hr. destruct c; simpl in Hr.
  - now intros [= <- <-].
  - destruct (Z.ltb_spec m 0) as [|Hm]; [easy|]. intros [= <- <-]. rewrite value_plus, value_scale.
    apply IZR_le in Hm.
    destruct (Z.ltb_spec 0 m) as [Hs|Hs]; [apply IZR_lt in Hs|apply IZR_le in Hs]; destruct b;
      simpl; nra.
  - intros [= <- <-]. rewrite value_plus, value_scale, Hr. destruct b; lra.
Qed.

Lemma proves_sign_sound s f rs answer x :
  proves_sign s f rs answer = true -> Forall (holds x) rs -> sign_of (value f x) = s.
Proof.
  destruct answer as [c ms]. unfold proves_sign.
  destruct (farkas rs ms) as [[v strict]|] eqn:E; [|easy].
  rewrite !andb_true_iff, Z.ltb_lt. intros [[Hc Hzero] Hstrict] Hx. apply IZR_lt in Hc.
  apply (farkas_sound x _ Hx) in E.
  assert (H : value (plus (scale (- c) (oriented s f)) v) x = 0) by now apply linear_zero.
  rewrite value_plus, value_scale, opp_IZR in H. apply sign_of_iff.
  destruct s, strict; try easy; simpl in H; rewrite ?value_scale in H; nra.
Qed.

(** * A neuron takes both signs *)

(** Going far enough from a point of the cell towards [p] makes [f] positive. *)
Lemma proves_reach_sound d f rs p x : proves_reach d f rs p = true -> polyhedron d rs x ->
  exists y, polyhedron d rs y /\ 0 < value f y.
Proof.
  unfold proves_reach. rewrite !andb_true_iff, Nat.eqb_eq, Z.leb_le, Z.ltb_lt, forallb_forall.
  intros [[[Hlength Ht] Hrows] Hf] [Hspace Hx]. destruct p as [|t p]; [easy|]. simpl in Hlength, Ht.
  apply IZR_le in Ht. apply IZR_lt in Hf.
  set (far := (Rabs (value f x) + 1) / IZR (dot f (t :: p))).
  assert (Hfar : 0 < far) by (apply Rdiv_lt_0_compat; [split_Rabs; lra|trivial]).
  set (a := / (1 + far * IZR t)). assert (Ha : 0 < a) by (apply Rinv_0_lt_compat; nra).
  set (y := fun i => a * (x i + far * IZR (nth i p 0%Z))).
  assert (Hy : forall u, value u y = a * (value u x + far * IZR (dot u (t :: p)))).
  { intro u. rewrite <- linear_dot.
    transitivity (a * value u x + a * far * linear u (fun i => IZR (nth i (t :: p) 0%Z))
                  + 0 * value u x); [|ring].
    apply linear_combination. intros [|i]; unfold y, a; simpl; field; nra. }
  exists y. repeat split.
  - intros i Hi. unfold y. rewrite Hspace, nth_overflow by lia. ring.
  - rewrite Forall_forall in *. intros [c u] Hr. specialize (Hrows _ Hr). specialize (Hx _ Hr).
    unfold holds, allows, fst, snd in *. rewrite Hy. destruct c; [trivial| |].
    + apply Z.leb_le, IZR_le in Hrows. apply Rmult_lt_0_compat; nra.
    + apply Z.eqb_eq in Hrows. rewrite Hrows, Hx. ring.
  - rewrite Hy. apply Rmult_lt_0_compat; [trivial|].
    replace (far * IZR (dot f (t :: p))) with (Rabs (value f x) + 1) by (unfold far; field; lra).
    split_Rabs; lra.
Qed.

Lemma polyhedron_crossing d rs f x y : polyhedron d rs x -> polyhedron d rs y ->
  value f x < 0 < value f y -> exists z, polyhedron d rs z /\ value f z = 0.
Proof.
  intros [Sx Hx] [Sy Hy] Hf. set (t := - value f x / (value f y - value f x)).
  assert (Ht : t * (value f y - value f x) = - value f x) by (unfold t; field; lra).
  assert (0 < t < 1) by nra. exists (move x t y x). repeat split.
  - now apply space_flat.
  - rewrite Forall_forall in *. intros r Hr. specialize (Hx _ Hr). specialize (Hy _ Hr).
    unfold holds in *. rewrite value_affine. destruct (fst r); [trivial|nra|nra].
  - rewrite value_affine. lra.
Qed.
