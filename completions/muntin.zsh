#compdef muntin
# zsh completion for muntin. Save it as _muntin on $fpath, or after compinit: source <(muntin completions zsh)
_muntin() {
    local -a found
    found=(${(f)"$(${(Q)words[1]} complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
    if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _muntin ]]; then _muntin "$@"; else compdef _muntin muntin; fi
