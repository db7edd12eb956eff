#!/usr/bin/env bash
# Fills fuzz/corpus/ from the shipped conjectures.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p corpus/{expression,conjecture,objects}
find ../conjectures -name '*.toml' -exec cp {} corpus/conjecture/ \;
for table in ../conjectures/papers/*.csv; do
    head -n 5 "$table" >"corpus/objects/$(basename "$table")"
done
printf '%s' '{(3),(1,2)}' >corpus/objects/dice
printf '%s' '[2,3,1]' >corpus/objects/row
printf 'Title\r\nObject;k\r\n"[1,2]";1.234,5\r\n' >corpus/objects/semicolons
sed -n -E "s/^[^#]* = [\"'](.*[()<=].*)[\"']\$/\\1/p" corpus/conjecture/*.toml | split -l 1 - corpus/expression/
