# Reads a tool's --help, for the END rule of one of the other programs here:
#   ftex-lint --help | awk -f help.awk -f man.awk
# Sets tool, operands, summary, and for each of 1 to count: name, value, help, words (the fixed
# values that it takes) and takes_path. The text after the options is in epilogue[1 to lines].

NR == 1 {
    tool = $2
    operands = $0
    sub(/^.*\[OPTION\]\.\.\. /, "", operands)
    part = "summary"
    next
}
part == "summary" && $0 == "Options:" { part = "options"; next }
part == "summary" && NF { summary = summary (summary ? " " : "") $0 }
part == "options" && !NF { part = "epilogue"; next }
part == "options" && /^  --/ { add_option(); next }
part == "options" { sub(/^ +/, ""); help[count] = help[count] (help[count] ? " " : "") $0 }
part == "epilogue" { epilogue[++lines] = $0 }

function add_option(    head, choices, choice_count, i) {
    head = substr($0, 5)
    count++
    if (match(head, /  +/)) {
        help[count] = substr(head, RSTART + RLENGTH)
        head = substr(head, 1, RSTART - 1)
    }
    name[count] = substr($1, 3)
    value[count] = substr(head, length(name[count]) + 2)
    takes_path[count] = value[count] ~ /FILE|DIR|PATH/
    choice_count = split(value[count], choices, "|")
    for (i = 1; i <= choice_count; i++)
        if (choices[i] !~ /[A-Z]/)
            words[count] = words[count] (words[count] ? " " : "") choices[i]
}

# Puts a backslash before each of `characters` in `text`.
function escaped(text, characters,    result, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (index(characters, c) ? "\\" : "") c
    }
    return result
}

END {
    if (!count) {
        print "help.awk: no options in the input" >"/dev/stderr"
        exit 1
    }
}
