#!/usr/bin/env bash
# Neovim, as a real client of the language server, shows a conflict and applies its fix.
# shellcheck source=tests/system/support.sh
source "$(dirname "$0")/support.sh"
needs nvim

# The letters before the extent take more bytes than UTF-16 units, and the lines end in CRLF.
sed -e 's|__shared__|/* é😀 */ &|' -e 's/$/\r/' "$source_folder/examples/transpose.hip" >kernel.hip
export HOME=$scratch PATH=$build_folder/bin:$PATH
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME
expect 0 "all has passed" nvim --headless --clean -c "luafile $source_folder/tests/system/neovim_client.lua"
expect 0 "1" grep -cF $'/* é😀 */ __shared__ float tile[TILE][TILE + 1];\r' <(head -n 8 kernel.hip)
