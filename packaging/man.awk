# Writes the manual page. See help.awk; also needs -v version=VERSION.

function roff(text) {
    return "\\&" escaped(text, "\\-")
}

# "Heading:" starts a section, and indented lines are kept as they are.
function print_epilogue(    i, line) {
    for (i = 1; i <= lines; i++) {
        line = epilogue[i]
        if (match(line, /^[A-Z][a-z ]*:( |$)/)) {
            print ".SH " toupper(substr(line, 1, index(line, ":") - 1))
            line = substr(line, RLENGTH + 1)
        } else if (line == "") {
            print ".sp"
        }
        if (line ~ /^  /)
            print ".nf\n" roff(substr(line, 3)) "\n.fi"
        else if (line != "")
            print roff(line)
    }
}

END {
    print ".TH " toupper(tool) " 1 \"\" \"ftex-tools " version "\"\n.ad l\n.nh"
    print ".SH NAME\n" escaped(tool, "-") " \\- " escaped(substr(summary, 1, index(summary " ", ". ") - 1), "\\-")
    print ".SH SYNOPSIS\n.B " roff(tool) "\n[OPTION]... " roff(operands)
    print ".SH DESCRIPTION\n" roff(summary) "\n.SH OPTIONS"
    for (i = 1; i <= count; i++)
        print ".TP\n\\fB" roff("--" name[i]) "\\fR \\fI" roff(value[i]) "\\fR\n" roff(help[i])
    print_epilogue()
    print ".SH SEE ALSO\nThe manual, in share/doc/ftex\\-tools of the installation."
}
