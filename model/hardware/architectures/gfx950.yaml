# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 2
name: gfx950
description: AMD Instinct MI350 (CDNA4)
based_on: gfx942
compile_as: gfx950
max_static_shared_bytes: 163840
residency: {shared_bytes: 163840, granule: 1280, waves: 32, blocks: 32, registers: 512, source: "[2], and LLVM's back end"}
gpus:
  - {name: MI355X, compute_units: 256, clock_mhz: 2400, memory_gb_per_s: 8000, cache_mib: 288, source: "AMD's figures [13]"}
  - {name: MI350X, compute_units: 256, clock_mhz: 2200, memory_gb_per_s: 8000, cache_mib: 288, source: "AMD's figures [13]"}
rules:
  - operations: load
    bytes: 4
    groups: 0-31
    evidence: disputed
    source: documented [8]; [2, 3] give one group of 64 lanes over 64 banks
  - {operations: load, bytes: 8, groups: 0-31, banks: 64, evidence: published, source: "counters [9], timing [3]"}
  - operations: load
    bytes: 12
    groups: ["0-3, 20-23", "4-7, 16-19", "8-11, 28-31", "12-15, 24-27"]
    evidence: published
    source: counters [9]
  - operations: load
    bytes: 16
    groups: ["0-3, 12-15, 20-27", "4-11, 16-19, 28-31"]
    banks: 64
    evidence: published
    source: counters [9], timing [3]
  - {operations: store, bytes: 4, groups: 0-31, evidence: published, source: "documented [8]"}
  - {operations: store, bytes: 8, groups: 0-15, evidence: published, source: "counters [9]"}
  - {operations: store, bytes: 16, groups: 0-7, evidence: published, source: "documented [8]"}
  - {operations: direct_load, bytes: [12, 16], groups: 0-7, evidence: assumed, source: as a store of that width}
  - {operations: transposed_load, bytes: 8, groups: 0-31, banks: 64, evidence: published, source: "counters [18]"}
  - {operations: transposed_load, bytes: 12, groups: 0-15, banks: 64, evidence: published, source: "counters [18]"}
