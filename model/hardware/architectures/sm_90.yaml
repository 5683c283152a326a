format: 2
name: sm_90
description: NVIDIA H100 (Hopper)
vendor: nvidia
compile_as: sm_90
relatives: [sm_101, sm_103, sm_110, sm_121]
wave_size: 32
max_static_shared_bytes: 49152
idle_group_cycles: {value: 0, evidence: measured, source: &h100 "H100 counters"}
sector_bytes: {value: 32, evidence: measured, source: *h100}
residency: {shared_bytes: 233472, granule: 128, reserved_bytes: 1024, waves: 64, blocks: 32, registers: 512, source: &runtime "the CUDA runtime on an H100"}
gpus:
  - {name: H100, compute_units: 132, clock_mhz: 1980, memory_gb_per_s: 3353, cache_mib: 50, source: *runtime}
  - {name: H200, compute_units: 132, clock_mhz: 1980, memory_gb_per_s: 4814, cache_mib: 60, source: "the CUDA runtime on an H200"}
rules:
  - {operations: [load, store], bytes: [1, 2, 4], groups: 0-31, evidence: measured, source: *h100}
  - {operations: load, bytes: 8, groups: 0-15, pairing: [1, 2], evidence: measured, source: *h100}
  - {operations: load, bytes: 16, groups: 0-7, pairing: [1, 2], evidence: measured, source: *h100}
  - {operations: store, bytes: 8, groups: 0-15, evidence: measured, source: *h100}
  - {operations: [store, matrix_load, matrix_store], bytes: 16, groups: 0-7, evidence: measured, source: *h100}
  - {operations: atomic, bytes: 4, groups: 0-31, broadcasts: false, evidence: measured, source: *h100}
  - {operations: atomic, bytes: 8, groups: 0-15, broadcasts: false, evidence: measured, source: *h100}
  - {operations: atomic_increment, bytes: 4, groups: 0-31, evidence: measured, source: *h100}
  - {operations: compare_swap, bytes: 4, groups: 0-31, broadcasts: false, passes: 2, evidence: measured, source: *h100}
  - {operations: compare_swap, bytes: 8, groups: 0-15, broadcasts: false, passes: 2, evidence: measured, source: *h100}
  - {operations: atomic_loop, bytes: 2, groups: 0-31, broadcasts: false, passes: 2, served_by: word_rounds, evidence: measured, source: *h100}
  - {operations: atomic_loop, bytes: 4, groups: 0-31, broadcasts: false, passes: 2, served_by: bank_rounds, evidence: measured, source: *h100}
  - {operations: atomic_loop, bytes: 8, groups: 0-15, broadcasts: false, passes: 2, served_by: bank_rounds, evidence: measured, source: *h100}
  - {operations: async_copy, bytes: 4, groups: 0-31, broadcasts: false, served_by: both_banks, evidence: measured, source: *h100}
  - {operations: async_copy, bytes: 8, groups: 0-15, broadcasts: false, served_by: both_banks, evidence: measured, source: *h100}
  - {operations: async_copy, bytes: 16, groups: 0-7, broadcasts: false, served_by: both_banks, evidence: measured, source: *h100}
  - {operations: bypass_copy, bytes: 16, groups: 0-7, broadcasts: false, served_by: sectors, evidence: measured, source: *h100}
