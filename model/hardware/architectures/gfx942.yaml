# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 1
name: gfx942
description: AMD Instinct MI300 (CDNA3)
based_on: gfx90a
compile_as: gfx942
relatives: [gfx940, gfx941, gfx9-4-generic]
residency: {shared_bytes: 65536, granule: 512, waves: 32, blocks: 32, registers: 512, source: "[2], and LLVM's back end"}
gpus:
  - {name: MI300X, compute_units: 304, clock_mhz: 2100, memory_gb_per_s: 5325, cache_mib: 288, source: "AMD's figures [13]"}
  - {name: MI325X, compute_units: 304, clock_mhz: 2100, memory_gb_per_s: 6000, cache_mib: 288, source: "AMD's figures [13]"}
  - {name: MI300A, compute_units: 228, clock_mhz: 2100, memory_gb_per_s: 5300, cache_mib: 280, source: "AMD's figures [13]"}
rules:
  - {operations: [load, store], bytes: 4, groups: 0-31, evidence: published, source: "counters [3, 4]"}
  - {operations: load, bytes: 8, groups: 0-15, evidence: published, source: "counters [3], timing [3, 6]"}
  - operations: load
    bytes: 16
    groups: ["0-3, 20-23", "4-7, 16-19", "8-11, 28-31", "12-15, 24-27"]
    evidence: published
    source: counters [3], timing [3, 6], documented [2, 8]
  - {operations: store, bytes: 8, groups: 0-15, evidence: published, source: "documented [8]"}
  - {operations: store, bytes: 16, groups: 0-7, evidence: published, source: "documented [2, 8, 10]"}
  - {operations: load_pair, bytes: 8, groups: 0-15, evidence: published, source: "documented [2]"}
