# Restates the steps of each certificate named as a Coq list, called after the file. This is not
# trusted: the theorems hold whatever the steps are.
function names(from, to,    list) {
    for (list = ""; from <= to; from++)
        list = list (list == "" ? "" : "; ") $from
    return "[" list "]"
}

BEGIN {
    print "From Coq Require Import List."
    print "From Crease Require Import Meaning Checker."
    print "Import ListNotations."
    sign["-"] = "Minus"; sign["0"] = "Zero"; sign["+"] = "Plus"
}

$1 == "cells" { in_tree = 0; print "[]]." }

# Short lists, joined, since Coq's stack does not hold one long one.
in_tree && ++steps % 100 == 0 { print "[];" }
in_tree && $1 == "leaf" { print "Leaf ::" }
in_tree && $1 in sign { print "Keep", sign[$1], $2, names(3, NF), "::" }
in_tree && $1 == "split" {
    slash = (NF + 3) / 2
    print "Split", $2, names(3, slash - 1), names(slash + 1, NF), "::"
}

$1 == "min-dim" {
    in_tree = 1
    name = FILENAME
    gsub(/.*\/|\.cert$/, "", name)
    gsub(/-/, "_", name)
    print "Definition", name, ": list step := concat ["
}
