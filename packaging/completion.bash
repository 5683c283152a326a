# shellcheck shell=bash
# Completes lds-lint and lds-validate. The words come from their --help, so they are those of the installed version.

_lds_lint_words() {
  local program=$1 current=$2 previous=$3 help
  help=$("$program" --help 2>/dev/null)
  case $previous in
    --arch) lds-lint --list-archs 2>/dev/null | grep -oE '\b(gfx[0-9a-f]+|sm_[0-9]+)\b' ;;
    --gpu) lds-lint --list-archs 2>/dev/null | sed -n 's/^  \([A-Z0-9]*\): [0-9]* compute units.*/\1/p' ;;
    --explain) sed -n '/^Finding codes/,/^$/s/^  \([a-z-]*\).*/\1/p' <<<"$help" ;;
    -*) sed -n "s/^  ${previous//[^a-z-]/} \([a-z]*|[a-z|]*\).*/\1/p" <<<"$help" | tr '|' ' ' ;;
    *lds-validate) echo ladder run try compare probe report ;;
  esac
  [[ $current != -* ]] || grep -oE -- ' --[a-z][a-z-]+' <<<"$help"
}

_lds_lint() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  # Bash makes a word of the equals sign.
  [[ $current != = ]] || current=
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  mapfile -t COMPREPLY < <(compgen -W "$(_lds_lint_words "${COMP_WORDS[0]}" "$current" "$previous")" -- "$current" | sort -u)
}

complete -o default -F _lds_lint lds-lint lds-validate
