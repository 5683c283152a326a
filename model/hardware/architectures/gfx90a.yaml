# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 2
name: gfx90a
description: AMD Instinct MI200 (CDNA2)
vendor: amd
compile_as: gfx90a
relatives: [gfx900, gfx902, gfx904, gfx906, gfx908, gfx909, gfx90c, gfx9-generic]
wave_size: 64
idle_group_cycles: {value: 1, evidence: published, source: "counters, for ds_read_b32 only [1]"}
sector_bytes: {value: 64, evidence: assumed, source: no source}
residency: {shared_bytes: 65536, granule: 512, waves: 32, blocks: 32, registers: 512, source: "[2], and LLVM's back end"}
gpus:
  # A kernel runs on one of the two dies of a card, and these are the figures of one.
  - {name: MI250X, compute_units: 110, clock_mhz: 1700, memory_gb_per_s: 1600, cache_mib: 8, source: "AMD's figures [13]"}
rules:
  - {operations: [load, store], bytes: 4, groups: 0-31, evidence: published, source: "counters [1, 5]"}
  - {operations: [load_pair, store_pair], bytes: 4, groups: 0-31, evidence: published, source: "counters [7]"}
  - {operations: load, bytes: 8, groups: 0-15, evidence: published, source: "documented [8]"}
  - operations: load
    bytes: 16
    groups: &split8 ["0-3, 20-23", "4-7, 16-19", "8-11, 28-31", "12-15, 24-27"]
    evidence: published
    source: documented [8]
  - {operations: store, bytes: 8, groups: 0-15, evidence: published, source: "documented [8], fits counters [7]"}
  - {operations: store, bytes: 16, groups: 0-7, evidence: published, source: "documented [8], fits counters [7]"}
  - {operations: [load_pair, store_pair], bytes: 8, groups: 0-15, evidence: assumed, source: as the single instruction}
  - {operations: load, bytes: 12, groups: *split8, evidence: assumed, source: taken from gfx950}
  - {operations: store, bytes: 12, groups: 0-7, evidence: assumed, source: as 16 bytes}
  - {operations: [load, store], bytes: [1, 2], groups: 0-31, evidence: assumed, source: as 4 bytes}
  - {operations: [atomic, compare_swap], bytes: 4, groups: 0-31, broadcasts: false, evidence: assumed, source: no source}
  - {operations: direct_load, bytes: [1, 2, 4], groups: 0-31, evidence: assumed, source: as a store of that width}
  - {operations: atomic, bytes: 8, groups: 0-15, broadcasts: false, evidence: published, source: "counters [18]"}
