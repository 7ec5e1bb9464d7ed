(* Certificates of version 1. The steps' parser is not trusted, since the theorem holds for any
   steps. The rest is. *)

open Syntax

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

let report min_dim counts =
  let cells = List.init min_dim (fun _ -> "null") @ List.map Z.to_string counts in
  let degree =
    match List.rev counts with
    | regions :: facets :: _ -> "\"" ^ Q.to_string (Q.make (Z.add facets facets) regions) ^ "\""
    | _ -> "null"
  in
  Printf.sprintf "{\"accepted\": true, \"regions\": %s, \"cells\": [%s], \"average_degree\": %s}"
    (List.hd (List.rev cells)) (String.concat ", " cells) degree

let check text cursor =
  let { inputs; layers; _ } = network text cursor ~most_outputs:(fun _ -> max_int) in
  let box = parse text cursor (domain inputs) in
  let net = { E.inputs = unary.(inputs); neurons = List.concat layers; box } in
  let min_dim = parse text cursor (keyword "min-dim" 0 inputs) in
  let counts =
    E.check (reader text (step inputs)) E.count_leaves E.elimination net unary.(min_dim) [] !cursor
    |> accepted text cursor
    |> List.filteri (fun k _ -> k >= min_dim)
  in
  let claim word = Z.of_int (count 0 max_int word) in
  parse text cursor (function
    | "cells" :: claims when List.map claim claims = counts -> ()
    | _ -> failwith "expected 'cells' and the tree's counts");
  finish text cursor;
  report min_dim counts
