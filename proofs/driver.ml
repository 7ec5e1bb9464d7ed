(* crease-check-coq: runs the extracted checker for a certificate's version, and prints JSON. *)

open Syntax

let check text =
  let cursor = ref 0 in
  let version = function
    | [ "crease-certificate"; "1" ] -> Counts.check
    | [ "crease-certificate"; "2" ] -> Property.check
    | _ -> failwith "expected 'crease-certificate' and version 1 or 2"
  in
  parse text cursor version text cursor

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
  | report ->
      print_endline report;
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
