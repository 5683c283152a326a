#include "analyzer/cli/usage.h"

#include <fmt/format.h>

#include "analyzer/report/finding_docs.h"

namespace lds {

std::string usage() {
  std::string text = R"(Usage: lds-lint [options] FILE|FOLDER... [-- compiler flags]

Predicts the shared-memory (LDS) bank conflicts of HIP and CUDA kernels, with no GPU.
A FILE may also be a cubin, PTX or LLVM IR (.ll, .llir, .bc), and a FOLDER may be Triton's cache.

What to lint:
  -p BUILD                take each file's flags from BUILD/compile_commands.json
  --target NAME           with -p, only the files and flags of this CMake target
  --stdin-filename FILE   lint standard input as this file
  --lsp                   be a language server on standard input and output, and lint what the editor sends
  --changed               the files are a commit's: skip host code, and add the sources that they bear on
  --kernel NAME           only this kernel or device function; 'name<8, 4>' is instantiated if need be;
                          may be repeated
  --headers auto|built-in|installed
                          read with the built-in headers or with those of CUDA or ROCm (default: as the file needs)

The GPU and the launch:
  --arch NAME             a chip such as gfx942 or sm_90, or a YAML file; may be repeated
                          (default: gfx942 for HIP, sm_90 for CUDA)
  --all-archs             every architecture that the compiler flags name, and not only the first
  --gpu NAME              a product such as MI300X or H100: its architecture, and its floors in time
  --block X[,Y[,Z]]       the block shape
  --grid X[,Y[,Z]]        the grid
  --arg NAME=VALUE        an argument by name or position, or a field as shape.rows=64; may be repeated
  --sweep NAME=VALUES     print a table of costs for a macro, a template argument or an argument, as BK=16,32 or
                          PAD=0:16:4; may be repeated, for up to 256 variants
  --confirm[=COMPILER]    count the instructions that your own nvcc or hipcc makes
  --no-confirm            do not, even if the config asks for it

The report:
  --format text|json|html|sarif|github
                          html is a page with pictures, and github annotates a workflow's run
  --sort cycles|source    the findings by the cycles lost (the default), or by their place
  --explain[=[FILE:]LINE]
                          draw the lanes and banks of each conflict, or of the accesses on that line
  --verbose               also print every instance, every call of a chain, and the assumptions of clean kernels
  --fail-on warning|note|never
                          what makes the exit status 1 (default: warning)
  --strict                also exit 1 if anything was not analysed
  --baseline FILE         report only what is new or worse than in this file
  --write-baseline FILE   accept the present findings, and record them there

Fixes:
  --diff                  print the safe edits as a patch
  --fix                   make those edits, and report what is left
  --unsafe-fixes          also take the edits that are not shown to keep every result
  --no-advice             do not search for other layouts, which takes more compiles

Limits:
  --max-steps N           the evaluation budget for one launch (default: 10000000)
  --max-seconds N         the time for all the work on one file, fixes included (default: 120, or 600
                          with --confirm)
  --max-memory N          the memory for one file, in MiB (default: 8192)
  --jobs N                how many processes analyse files or kernels at once (default: one for each core)
  --no-cache              neither read nor write the cache in $LDS_CACHE_DIR or ~/.cache/lds-lint

A look inside:
  --dump parses|ir|instructions|patterns
                          print each parse with its reason and time, or what a stage makes, to standard error
  --no-fork               work in this one process, for a debugger; time and memory are then not limited
  --verify-ir             run LLVM's verifier on the lowered IR

Help:
  --explain=CODE          print the page of a finding code
  --list-archs            show each architecture's rules and their evidence
  --version               print the version
  -h, --help              print this text

Finding codes:
)";
  for (const std::string_view code : kFindingCodes)
    text += fmt::format("  {:<22}  {}\n", code, gist_of(code_named(code).value()));
  return text + R"(
Comments:
  // lds-lint: block=32,8 template=<float,128> n=4096    at a kernel, gives its launch
  // lds-lint: expect ways<=2                            at an access, pins it
  // NOLINT(bank-conflict)                               silences a line

The nearest .lds-lint.yaml applies, and the options override it.

Exit status: 0 no warning, 1 a warning, 2 lds-lint could not do its job.
)";
}

}  // namespace lds
