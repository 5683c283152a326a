# The files of a commit go to one run, since a launch in one may be of a kernel in another. That run uses all cores.
- id: lds-lint
  name: lds-lint
  description: Finds shared-memory bank conflicts in HIP and CUDA kernels
  entry: scripts/pre-commit-hook
  language: script
  files: &sources '\.(hip|cu|cuh|cpp|cc|cxx|h|hh|hpp|hxx|inl|inc)$'
  require_serial: true

- id: lds-lint-fix
  name: lds-lint --fix
  description: Removes the bank conflicts that have a safe edit, and reports the rest
  entry: scripts/pre-commit-hook --fix
  language: script
  files: *sources
  require_serial: true
