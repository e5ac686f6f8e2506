# Checks that each file of driver/ includes only from its own folder and from lower ones.

function refuse(cause) {
    printf "%s:%d: error: %s\n", FILENAME, FNR, cause
    status = 1
}

BEGIN {
    count = split("base os model script match formula launch cache compile backend worker device " \
        "shell suite report bundle plan slot coordinator cli", folders)
    for (i = 1; i <= count; i++)
        level[folders[i]] = i
}

FNR == 1 {
    own = parts[split(FILENAME, parts, "/") - 1]
    if (!(own in level))
        refuse("the folder " own " has no place among the layers of tests/lint/layers.awk")
}

/^[ \t]*#[ \t]*include[ \t]*"/ && own in level {
    split($0, quoted, "\"")
    if (split(quoted[2], included, "/") != 2 || !(included[1] in level))
        refuse("write the include as \"folder/name.h\"")
    else if (level[included[1]] > level[own])
        refuse(own " may not include from " included[1] ", which is a higher layer")
}

END {
    exit status
}
