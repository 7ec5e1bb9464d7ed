(* Certificates of version 2. The property is printed from the very value that the checker has
   refuted. The steps' parser is not trusted, since the theorem holds for any steps. The rest is. *)

open Syntax

let number n =
  let rec add sum = function E.O -> sum | E.S n -> add (sum + 1) n in
  add 0 n

let fraction { E.qnum; qden } = Q.make qnum qden

let inequality net = function
  | ((">" | ">=") as relation) :: constant :: words ->
      let first_output = net.inputs + net.hidden in
      let terms = terms 0 (first_output + List.length net.outputs) words in
      let is_neuron (signal, _) = net.inputs <= number signal && number signal < first_output in
      if List.exists is_neuron terms then failwith "a condition reads a neuron";
      { E.is_strict = relation = ">"; constant = rational constant; terms }
  | _ -> failwith "expected a condition"

let closed_domain inputs words =
  let ranges = domain inputs words in
  if List.exists (fun (low, high) -> Q.gt (fraction low) (fraction high)) ranges then
    failwith "the box is empty";
  ranges

let part text cursor net () =
  let ranges = parse text cursor (closed_domain net.inputs) in
  let case () =
    let size = parse text cursor (keyword "case" 0 max_conditions) in
    repeat size (fun () -> parse text cursor (inequality net))
  in
  let first = case () in
  { E.ranges; cases = first :: each text cursor "case" case }

let deduction net =
  let neuron word = unary.(count 0 (net.hidden - 1) word) in
  let rows words =
    if List.length words > net.inputs + 2 then failwith "too many rows";
    List.map index words
  in
  let gather (current, later) word =
    if word = "/" then ([], rows current :: later) else (word :: current, later)
  in
  function
  | "+" :: j :: names -> E.Stays (E.On, neuron j, rows names)
  | "-" :: j :: names -> E.Stays (E.Off, neuron j, rows names)
  | [ "split"; j ] -> E.Branches (neuron j)
  | "leaf" :: words -> E.Refutes (snd (List.fold_left gather ([], []) (List.rev ("/" :: words))))
  | _ -> failwith "expected a step"

(* Such as "-3/2 X_1 + Y_0 - 3 >= 0". *)
let inequality_text net { E.is_strict; constant; terms } =
  let name signal =
    if signal < net.inputs then Printf.sprintf "X_%d" signal
    else Printf.sprintf "Y_%d" (signal - net.inputs - net.hidden)
  in
  let item position (name, weight) =
    let size = Q.to_string (Q.abs weight) and negative = Q.sign weight < 0 in
    (if position = 0 then if negative then "-" else "" else if negative then " - " else " + ")
    ^ if name = "" then size else if size = "1" then name else size ^ " " ^ name
  in
  let items =
    List.map (fun (signal, weight) -> (name (number signal), fraction weight)) terms
    @ [ ("", fraction constant) ]
    |> List.filter (fun (_, weight) -> Q.sign weight <> 0)
  in
  (if items = [] then "0" else String.concat "" (List.mapi item items))
  ^ if is_strict then " > 0" else " >= 0"

let report net property =
  let list show items = "[" ^ String.concat ", " (List.rev (List.rev_map show items)) ^ "]" in
  let quoted text = "\"" ^ text ^ "\"" in
  let range (low, high) = list (fun q -> quoted (Q.to_string (fraction q))) [ low; high ] in
  let part { E.ranges; cases } =
    Printf.sprintf {|{"box": %s, "cases": %s}|}
      (if ranges = [] then "null" else list range ranges)
      (list (list (fun c -> quoted (inequality_text net c))) cases)
  in
  Printf.sprintf
    {|{"accepted": true, "input_dim": %d, "hidden": %s, "result": "unsat", "property": %s}|}
    net.inputs
    (list (fun layer -> string_of_int (List.length layer)) net.layers)
    (list part property)

let check text cursor =
  let net = network text cursor ~most_outputs:most_neurons in
  let property = each text cursor "domain" (part text cursor net) in
  parse text cursor (exactly [ "unsat" ]);
  let neurons = List.concat net.layers @ net.outputs in
  E.refute (reader text (deduction net)) E.elimination
    { E.inputs = unary.(net.inputs); neurons; box = [] }
    unary.(net.hidden) property !cursor
  |> accepted text cursor;
  finish text cursor;
  report net property
