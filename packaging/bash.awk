# Writes the completion for bash. See help.awk.
END {
    completer = "_" tool
    gsub(/-/, "_", completer)
    print completer "() {"
    print "    local word=$2 option=$3"
    print "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}"
    print "    case $option in"
    for (i = 1; i <= count; i++) {
        all = all " --" name[i]
        if (value[i] != "" && !takes_path[i])
            print "    --" name[i] ") COMPREPLY=($(compgen -W '" words[i] "' -- \"$word\")) ;;"
    }
    print "    *) [[ $word == -* ]] && COMPREPLY=($(compgen -W '" substr(all, 2) "' -- \"$word\")) ;;"
    print "    esac\n}"
    print "complete -o default -F " completer " " tool
}
