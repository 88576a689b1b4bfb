# Writes the completion for fish. See help.awk.
END {
    for (i = 1; i <= count; i++) {
        argument = takes_path[i] ? " -r" : value[i] != "" ? " -x -a '" words[i] "'" : ""
        print "complete -c " tool " -l " name[i] argument " -d '" escaped(help[i], "'\\") "'"
    }
}
