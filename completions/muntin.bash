# shellcheck shell=bash
# bash completion for muntin. Load it with: source <(muntin completions bash)
_muntin() {
    local word
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("$(printf %q "$word")")
    done < <("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _muntin muntin
