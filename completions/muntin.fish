# fish completion for muntin. Load it with: muntin completions fish | source
function __muntin_complete
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    $words[1] complete -- $words[2..] "$typed" 2>/dev/null
end
complete --command muntin --no-files --arguments '(__muntin_complete)'
complete --command muntin --condition 'test -z "$(__muntin_complete)"' --force-files
