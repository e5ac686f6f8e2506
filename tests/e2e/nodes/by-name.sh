#!/bin/sh
# by-name.sh TABLE: makes a suite's tests of a table, once for the internal shell and once for bash.
# A row is `VERDICT NAME COMMAND [;; COMMAND]...`, and a name that starts with a shell's is only for
# that shell. The files end with `tail.txt`, if there is one, less its LAUNCH line where
# nothing launches. `wanted` gets the result lines.
set -e
mkdir internal bash
echo 'shell: bash' > bash/lit.local.yml
while read -r verdict name commands; do
    for shell in internal bash; do
        case $name in
        "$shell"-*) ;;
        internal-* | bash-*) continue ;;
        esac
        printf '// RUN: %s\n' "$commands" | sed 's| ;; |\n// RUN: |g' > "$shell/$name.ptx"
        case $commands in
        *'%{launch}'*) unused=/^$/d ;;
        *) unused=/LAUNCH:/d ;;
        esac
        [ ! -e tail.txt ] || sed "$unused" tail.txt >> "$shell/$name.ptx"
        echo "$verdict: s :: $shell/$name.ptx"
    done
done < "$1" | sort > wanted
