(* The lines that both versions of a certificate share. What parses the network is trusted. *)

module E = Extracted

(* A place is the offset of a line in the file. *)
exception Bad of int * string

let max_inputs = 1024
let max_neurons = 100_000
let max_inputs_times_neurons = 1 lsl 22
let max_conditions = 4096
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

let comes_next text cursor keyword =
  let _, words, _ = line text !cursor in
  List.hd words = keyword

let exactly words found =
  if found <> words then failwith ("expected '" ^ String.concat " " words ^ "'")

let is_digits word = word <> "" && String.for_all (fun c -> '0' <= c && c <= '9') word

let count low high word =
  let value = if is_digits word && String.length word <= 18 then int_of_string word else -1 in
  if low <= value && value <= high then value
  else failwith (Printf.sprintf "expected a number from %d to %d" low high)

(* Enough for every signal, outputs included, and for every row. *)
let unary =
  let table = Array.make ((3 * max_inputs) + (2 * max_neurons) + max_conditions + 1) E.O in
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

(* [read] is called [n] times, in order. *)
let repeat n read =
  let items = ref [] in
  for _ = 1 to n do
    items := read () :: !items
  done;
  List.rev !items

(* One item for each time that the next line starts with the keyword. *)
let each text cursor keyword read =
  let items = ref [] in
  while comes_next text cursor keyword do
    items := read () :: !items
  done;
  List.rev !items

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

(* An output is a neuron of slope 1. *)
type network = { inputs : int; hidden : int; layers : E.neuron list list; outputs : E.neuron list }

let most_neurons inputs = min max_neurons (max_inputs_times_neurons / inputs)

let network text cursor ~most_outputs =
  let inputs = parse text cursor (keyword "inputs" 1 max_inputs) in
  let total = ref 0 in
  let layer () =
    let readable = inputs + !total in
    let width = parse text cursor (keyword "layer" 1 (most_neurons inputs - !total)) in
    total := !total + width;
    repeat width (fun () -> parse text cursor (neuron readable))
  in
  let layers = each text cursor "layer" layer in
  let output () = parse text cursor (fun words -> neuron (inputs + !total) ("1" :: words)) in
  let outputs = repeat (parse text cursor (keyword "outputs" 0 (most_outputs inputs))) output in
  { inputs; hidden = !total; layers; outputs }

(* How a checker reads the step at a place. *)
let reader text step place =
  let cursor = ref place in
  let step = parse text cursor step in
  Some (step, !cursor)

(* What a checker has found, with the cursor after its tree. *)
let accepted text cursor = function
  | E.Rejected place ->
      let place, _, _ = line text place in
      raise (Bad (place, "the step does not hold"))
  | E.Accepted (found, rest) ->
      cursor := rest;
      found

let finish text cursor =
  parse text cursor (exactly [ "end" ]);
  let tail = String.sub text !cursor (String.length text - !cursor) in
  if not (String.for_all (String.contains " \t\r\n") tail) then
    raise (Bad (!cursor, "text follows 'end'"))
