#pragma once

#include "analyzer/cache/serialised_failure.h"
#include "analyzer/driver/file_analysis.h"
#include "analyzer/driver/kernel_shards.h"
#include "model/layout/layout_search.h"

// What goes into keys, and into the results that pass between processes and runs.
namespace lds {

LDS_FIELDS(CallSite, location, excerpt, function, in_system_header)
LDS_FIELDS(CallChain, sites)
LDS_FIELDS(ArrayId, symbol)
LDS_FIELDS(SourceAccess, location, excerpt, array, formula, in_library_storage, has_one_pitch, array_id, calls, tile,
           bytes)
LDS_FIELDS(ArrayDeclaration, file, line, column, name)
LDS_FIELDS(Assumption, kind, text)
LDS_FIELDS(Uncertainty, kind, text)
LDS_FIELDS(Refusal, kind, subject, line, detail)
LDS_FIELDS(Caveat, kind, subject, place)
LDS_FIELDS(RowProof, overrun, uses_guards, may_use_padding)
LDS_FIELDS(SourceFacts, of_accesses, of_guards, of_other_arrays, constant_overrun, term_in_use, fragile_neighbour,
           declared_bytes)
LDS_FIELDS(LaneExample, lanes, banks, offsets)
LDS_FIELDS(CopySource, addresses, fetching)
LDS_FIELDS(CopySectors, fetched, needed)
LDS_FIELDS(LaneSnapshot, offsets, groups, cycles, conflict_cycles, is_relative, source, sectors, split)
LDS_FIELDS(LaneTrace, banks, wave_size, array_start, snapshots, waves, dearest, broadcasts, served_by)
LDS_FIELDS(TimeLowerBounds, gpu, shared_seconds, conflict_seconds, traffic, memory_seconds, uncached_memory_seconds)
LDS_FIELDS(SharedAccess, location, array, kind, bytes, instruction, merged, ways, cycles, conflict_cycles, certainty,
           reason, evidence, as_written, text, example, by_argument, expected, weighed, formula, array_id, lane_trace,
           calls, sectors, profiled)
LDS_FIELDS(ProfiledCopy, cycles, ideal_cycles, extra_sectors)
LDS_FIELDS(GlobalAccess, location, array, kind, bytes, requests, sectors)
LDS_FIELDS(LeftOut, location, instruction)
LDS_FIELDS(Totals, certainty, load, store, atomic, async_copy, conflicts, load_sectors, store_sectors, leaves_out,
           matrix, shuffle, async_copy_sectors)
LDS_FIELDS(UnknownLoopCost, location, depends_on, per_iteration)
LDS_FIELDS(KernelPrediction, name, architecture, location, launched_at, grid, block, block_origin, block_is_assumed,
           arguments, assumptions, instruction_source, totals, accesses, global_accesses, symbol, loops, outside_loops,
           static_shared_bytes, floors, dynamic_shared_bytes, register_use)
LDS_FIELDS(RegisterUse, registers, scratch_bytes)
LDS_FIELDS(Finding, code, severity, location, message, excerpt, details, kernels, array, lost_cycles, fix, degree,
           suppressed_by, array_id, calls, share, cause, include_folders)
LDS_FIELDS(SkippedKernel, location, name)
LDS_FIELDS(LaunchFinding, finding, weight)
LDS_FIELDS(SourceSpan, start, text)
LDS_FIELDS(Subscript, span, indices)
LDS_FIELDS(Extent, span, precedence, is_literal, first_addend_end)
LDS_FIELDS(ArraySource, name, file, location, excerpt, extent, statement, first_function, has_literal_extents,
           subscripts, mentions, understood, whole_bytes, element_lines, first_row_line, is_generic, standard, refusal,
           index_refusal)
LDS_FIELDS(ArrayShape, element_bytes, extents, padding, has_fields)
LDS_FIELDS(AccessSample, shape, lanes, offsets, times, has_one_pitch, source, site, written_bytes)
LDS_FIELDS(ContiguousRun, offset, bytes, alignment)
LDS_FIELDS(ArrayWorkload, shape, samples, spare_bytes, leaves_out_data, shares_instructions, runs, kept_whole_by,
           start_in_line, growth_step, aligned_neighbour, free_bytes)
LDS_FIELDS(TouchedOffsets, is_known, offsets_and_lanes)
LDS_FIELDS(Phrase, file, span, precedence)
LDS_FIELDS(SizeText::Factor, span, product_bytes)
LDS_FIELDS(SizeText, whole, unit, factors, is_variable)
LDS_FIELDS(Reach, kernels, other_use)
LDS_FIELDS(Knob, name, definition, twins, location, excerpt, number, is_macro, is_in_indices, alternatives, reach)
LDS_FIELDS(Pitch::Occurrence, span, is_factor, before, after)
LDS_FIELDS(Pitch, tile, bytes, unit, phrase, first_addend_end, padding, occurrences, first_statement, knobs)
LDS_FIELDS(CuteSwizzle, bits, base, shift)
LDS_FIELDS(TensorLayout, definition, swizzle, needs_namespace, reach)
LDS_FIELDS(Tile, name, declaration, location, excerpt, unit, parent, start, extent, has_rows, indices, refusal,
           index_refusal, first_function, tensor, reach)
LDS_FIELDS(TileUse, tile, pitches, places, is_of_wmma)
LDS_FIELDS(TileMap, tiles, pitches, knobs, uses, launch_sizes)
LDS_FIELDS(SampledSite, location, use, tile)
LDS_FIELDS(AccessOrder::Array, id, bytes, touched, is_known)
LDS_FIELDS(AccessOrder::Place, array, offset)
LDS_FIELDS(AccessOrder::Step, reads, writes, bytes, alignment, lanes, places)
LDS_FIELDS(AccessOrder, scope, arrays, steps, waves, is_cut, fingerprint)
LDS_FIELDS(ArrayProfile, id, source, tiles, workload, sites, is_sampled, as_written, is_certain, padding_is_unused,
           is_beside_dynamic, facts, rows)
LDS_FIELDS(LaunchResult, prediction, findings, number, declarations, arrays, orders)
LDS_FIELDS(Evidence, level, source)
LDS_FIELDS(BankRule, groups, banks, broadcasts, passes, pairing, evidence, served_by)
LDS_FIELDS(Fact, number, evidence)
LDS_FIELDS(Gpu, name, compute_units, clock_mhz, memory_gb_per_s, cache_mib, source)
LDS_FIELDS(OccupancyLimits, shared_bytes, granule, reserved_bytes, waves, blocks, source, registers)
LDS_FIELDS(Architecture, name, description, vendor, compile_as, relatives, wave_size, max_block_threads,
           max_static_shared_bytes, idle_group_cycles, sector_bytes, rules, occupancy, gpus)
LDS_FIELDS(ExternalCall, callee, location, is_launch, grid, block, arguments, cluster)
LDS_FIELDS(InactiveCode, branch, location, excerpt, way_in)
LDS_FIELDS(FileDiagnostics, errors, notes, skipped, inactive, taken, names_found)
LDS_FIELDS(FileLinks, headers, entry_points, external_calls)
LDS_FIELDS(FileResult, launches, diagnostics, links, parameter_names, targets, recipes, parses, dump, ran_out_of_time,
           other_targets, definitions)

LDS_FIELDS(ServedGroup, lanes, ways)
LDS_FIELDS(Traffic, bytes, is_whole)
LDS_FIELDS(WeighedCycles, all, conflicts, excess_sectors)
LDS_FIELDS(ExpectedCost, ways, cycles, conflict_cycles)
LDS_FIELDS(Index, begin, end, precedence, is_pure, is_repeatable)
LDS_FIELDS(InstructionShape, operation, bytes, matrices)
LDS_FIELDS(XorTerm, of_row, shift, mask)
LDS_FIELDS(Layout, kind, pad, run, terms, drops_padding)
LDS_FIELDS(LayoutConstraints, grows, changes_indices, splits_fields, splits_accesses, whole_bytes, choices)
LDS_FIELDS(RatedLayout, layout, gain, is_free, splits, growth, costs_block)
LDS_FIELDS(SourceFile, path, text)
LDS_FIELDS(CompileFlags, preprocessor, architectures, dialect, level, device_debug, ptxas_optimises, wave64, standard,
           sdk_folders, for_nvcc, for_hipcc)
LDS_FIELDS(Sdk, include_folders, toolkit, is_distributions)
LDS_FIELDS(LaunchValues, block, grid, arguments)
LDS_FIELDS(LaunchHint, kernel, template_arguments, values, location)
LDS_FIELDS(EvaluationOptions, steps, plain_walk, traces_lanes)
LDS_FIELDS(Launch, location, grid, block, values, displacements, cluster, shared_bytes)
LDS_FIELDS(SourcePatches, repaired_texts, instances, wrappers)
LDS_FIELDS(BuildFile, path, flags)
LDS_FIELDS(ParseRecipe, headers, patches, needs_all_bodies, admits_clang, build_file, host_launches)
LDS_FIELDS(ParseRecord, reason, architecture, headers, seconds, has_preamble)
LDS_FIELDS(PlannedLaunch, launch, block, block_origin, block_is_assumed, other_blocks)
LDS_FIELDS(KernelErrors, impossible_launches, why_skipped)
LDS_FIELDS(AnalysedKernels, result, plans, errors)
LDS_FIELDS(Analyse, profiles_arrays)
LDS_FIELDS(FindCalls, callees)
LDS_FIELDS(FindDefinitions, names)
LDS_FIELDS(NameDefinitions, phrases, templates, is_argument, is_mentioned)
LDS_FIELDS(MovedLaunch, kernel, location, number)
LDS_FIELDS(ChosenLaunch, block, arrays, orders, moved)
LDS_FIELDS(ProfileArrays, launches)
LDS_FIELDS(TryEdit, launches, texts)

}  // namespace lds
