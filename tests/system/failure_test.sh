#!/usr/bin/env bash
# Whatever goes wrong in the main process, it ends with a message and exit status 2.
# shellcheck source=tests/system/support.sh
source "$(dirname "$0")/support.sh"
PATH=$build_folder/bin:$PATH
example=$source_folder/examples/transpose.hip

mkdir gone
(cd gone && rmdir ../gone && expect 2 "cannot get current path" lds-lint --format sarif "$example")
expect 1 '"version": "2.1.0"' lds-lint --format sarif "$example"

# The run waits for its standard input, and crashes meanwhile.
crash_with() {
  mkfifo "input-$1"
  lds-lint --stdin-filename a.cu <"input-$1" &
  local program=$!
  # A pipe holds less than this, so the program has started to read when the writing ends.
  { head -c 200000 /dev/zero && kill "-$1" "$program"; } >"input-$1"
  wait "$program"
}
if ! grep -qs LDS_SANITIZE:BOOL=ON "$build_folder/CMakeCache.txt"; then
  expect 2 "internal failure: the program crashed" crash_with SEGV
  expect 2 "internal failure: the program aborted" crash_with ABRT
fi
