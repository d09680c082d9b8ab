# Bash completion for kernelpad-cli. Verbs and flags come from the program's own --help.

_kernelpad_cli()
{
    local cur prev words cword
    _init_completion -s || return

    local command=("$1") word verbs
    for word in "${words[@]:1:cword-1}" ""; do
        verbs=$("${command[@]}" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\).*/\1/p')
        [[ $word ]] && grep -qxF -- "$word" <<<"$verbs" || break
        command+=("$word")
    done

    local choices=$verbs
    case $prev in
    --device) choices="cpu gpu accelerator" ;;
    --type) choices="cpu gpu accelerator all" ;;
    --to) choices="cpp python ipynb" ;;
    *) [[ $cur != -* ]] ||
        choices=$("${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]\+\).*/\2/p') ;;
    esac
    if [[ $choices ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
    else
        _filedir
    fi
} && complete -F _kernelpad_cli kernelpad-cli
