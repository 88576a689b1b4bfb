# Writes the completion for zsh. See help.awk.
END {
    print "#compdef " tool "\n_arguments \\"
    for (i = 1; i <= count; i++) {
        spec = "*--" name[i] (value[i] != "" ? "=" : "") "[" escaped(help[i], "[]:\\") "]"
        action = takes_path[i] ? "_files" : words[i] != "" ? "(" words[i] ")" : " "
        if (value[i] != "")
            spec = spec ":" escaped(value[i], ":") ":" action
        print "    \"" escaped(spec, "\"$`\\") "\" \\"
    }
    print "    '*:path:_files'"
}
