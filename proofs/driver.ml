(* crease-check-coq: parses a certificate, runs the extracted checker on it, and prints JSON.
   The header's parser and the report are trusted. The steps' parser is not, since the theorem
   holds for any steps. *)

module E = Extracted

(* A place is the offset of a line in the file. *)
exception Bad of int * string

let max_inputs = 1024
let max_neurons = 100_000
let max_inputs_times_neurons = 1 lsl 22
let max_word = 20_000

(* The next line that has words: its place, its words, and the place after it. *)
let rec line text place =
  match String.index_from_opt text place '\n' with
  | None -> raise (Bad (place, "the file ends too early"))
  | Some stop -> (
      let blank = function '\t' | '\r' -> ' ' | c -> c in
      let spaced = String.map blank (String.sub text place (stop - place)) in
      match List.filter (( <> ) "") (String.split_on_char ' ' spaced) with
      | [] -> line text (stop + 1)
      | words -> (place, words, stop + 1))

(* Parsers of words raise Failure, and this says where. *)
let parse text cursor meaning =
  let place, words, after = line text !cursor in
  cursor := after;
  try
    if List.exists (fun word -> String.length word > max_word) words then failwith "a long word";
    meaning words
  with Failure reason -> raise (Bad (place, reason))

let is_digits word = word <> "" && String.for_all (fun c -> '0' <= c && c <= '9') word

let count low high word =
  let value = if is_digits word && String.length word <= 18 then int_of_string word else -1 in
  if low <= value && value <= high then value
  else failwith (Printf.sprintf "expected a number from %d to %d" low high)

let unary =
  let table = Array.make (3 * max_inputs + max_neurons + 1) E.O in
  for i = 1 to Array.length table - 1 do
    table.(i) <- E.S table.(i - 1)
  done;
  table

let index word = unary.(count 0 (Array.length unary - 1) word)

let rational word =
  let fraction top bottom =
    let negative = String.starts_with ~prefix:"-" top in
    let digits = if negative then String.sub top 1 (String.length top - 1) else top in
    if is_digits digits && is_digits bottom && bottom.[0] <> '0' then
      { E.qnum = Z.of_string_base 10 top; qden = Z.of_string_base 10 bottom }
    else failwith "expected a rational"
  in
  match String.split_on_char '/' word with
  | [ top ] -> fraction top "1"
  | [ top; bottom ] -> fraction top bottom
  | _ -> failwith "expected a rational"

let rec terms lowest readable = function
  | [] -> []
  | word :: words -> (
      match String.split_on_char ':' word with
      | [ signal; weight ] ->
          let signal = count lowest (readable - 1) signal in
          (unary.(signal), rational weight) :: terms (signal + 1) readable words
      | _ -> failwith "expected a signal and its weight")

let neuron readable = function
  | slope :: bias :: words ->
      { E.slope = rational slope; bias = rational bias; weights = terms 0 readable words }
  | _ -> failwith "expected a slope and a bias"

let keyword name low high = function
  | [ word; number ] when word = name -> count low high number
  | _ -> failwith ("expected '" ^ name ^ "' and a number")

let rec ranges = function
  | low :: high :: words -> (rational low, rational high) :: ranges words
  | _ -> []

let domain inputs = function
  | [ "domain"; "all" ] -> []
  | "domain" :: "box" :: words when List.length words = 2 * inputs -> ranges words
  | _ -> failwith "expected the domain"

(* The number of inputs, and the network. *)
let network text cursor =
  let inputs = parse text cursor (keyword "inputs" 1 max_inputs) in
  let most = min max_neurons (max_inputs_times_neurons / inputs) in
  let neurons = ref [] and total = ref 0 in
  while match line text !cursor with _, "layer" :: _, _ -> true | _ -> false do
    let readable = inputs + !total in
    for _ = 1 to parse text cursor (keyword "layer" 1 (most - !total)) do
      neurons := parse text cursor (neuron readable) :: !neurons;
      incr total
    done
  done;
  for _ = 1 to parse text cursor (keyword "outputs" 0 max_int) do
    ignore (parse text cursor (fun words -> neuron (inputs + !total) ("0" :: words)))
  done;
  let box = parse text cursor (domain inputs) in
  (inputs, { E.inputs = unary.(inputs); neurons = List.rev !neurons; box })

let step inputs = function
  | [ "leaf" ] -> E.Leaf
  | (("+" | "-" | "0") as sign) :: j :: names when List.length names <= inputs + 1 ->
      let sign = match sign with "+" -> E.Plus | "-" -> E.Minus | _ -> E.Zero in
      E.Keep (sign, index j, List.map index names)
  | "split" :: j :: words
    when List.length words = (2 * inputs) + 1 && List.nth words inputs = "/" ->
      let names side = List.map index (List.filteri (fun i _ -> side i inputs) words) in
      E.Split (index j, names ( < ), names ( > ))
  | _ -> failwith "expected a step"

(* The least dimension, and the counts from that dimension up. *)
let check text =
  let cursor = ref 0 in
  let exactly words found =
    if found <> words then failwith ("expected '" ^ String.concat " " words ^ "'")
  in
  parse text cursor (exactly [ "crease-certificate"; "1" ]);
  let inputs, net = network text cursor in
  let min_dim = parse text cursor (keyword "min-dim" 0 inputs) in
  let next place =
    let cursor = ref place in
    let step = parse text cursor (step inputs) in
    Some (step, !cursor)
  in
  match E.check next E.count_leaves E.elimination net unary.(min_dim) [] !cursor with
  | E.Rejected place ->
      let place, _, _ = line text place in
      raise (Bad (place, "the step does not hold"))
  | E.Accepted (counts, rest) ->
      let counts = List.filteri (fun k _ -> k >= min_dim) counts in
      cursor := rest;
      let claim word = Z.of_int (count 0 max_int word) in
      parse text cursor (function
        | "cells" :: claims when List.map claim claims = counts -> ()
        | _ -> failwith "expected 'cells' and the tree's counts");
      parse text cursor (exactly [ "end" ]);
      let tail = String.sub text !cursor (String.length text - !cursor) in
      if not (String.for_all (String.contains " \t\r\n") tail) then
        raise (Bad (!cursor, "text follows 'end'"));
      (min_dim, counts)

let report (min_dim, counts) =
  let cells = List.init min_dim (fun _ -> "null") @ List.map Z.to_string counts in
  let degree =
    match List.rev counts with
    | regions :: facets :: _ -> "\"" ^ Q.to_string (Q.make (Z.add facets facets) regions) ^ "\""
    | _ -> "null"
  in
  Printf.printf "{\"accepted\": true, \"regions\": %s, \"cells\": [%s], \"average_degree\": %s}\n"
    (List.hd (List.rev cells)) (String.concat ", " cells) degree

let read path =
  let file = if path = "-" then stdin else open_in_bin path in
  let text = Buffer.create 65536 in
  (try
     while true do
       Buffer.add_channel text file 65536
     done
   with End_of_file -> ());
  Buffer.contents text

let run path =
  let text = read path in
  match check text with
  | result ->
      report result;
      0
  | exception Bad (place, reason) ->
      let count_line n c = if c = '\n' then n + 1 else n in
      let number = String.fold_left count_line 1 (String.sub text 0 place) in
      Printf.printf "{\"accepted\": false, \"line\": %d, \"reason\": \"%s\"}\n" number reason;
      1

let () =
  let trouble message =
    prerr_endline message;
    2
  in
  exit
    (match List.filter (( <> ) "--json") (List.tl (Array.to_list Sys.argv)) with
    | [ path ] when path <> "--help" -> (
        try run path with Sys_error message -> trouble ("crease-check-coq: " ^ message))
    | _ -> trouble "Usage: crease-check-coq CERTIFICATE [--json]")
