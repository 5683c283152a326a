#pragma once

#include <string>

#include "tests/benchmark/race.h"

namespace lds::benchmark {

/// These print a table in Markdown, a row at a time.
void print_heading();
void print_faster(const std::string& work, const std::string& beside, const Race& race, double least_factor);
void print_no_slower(const std::string& work, const std::string& beside, const Race& race, double most_factor);
void print_seconds(const std::string& work, const Cost& cost, double most_seconds);
void print_memory(const std::string& work, const Cost& cost, double most_megabytes);
void print_memory_growth(const std::string& work, const std::string& beside, const Race& race, double most_factor);
void print_skipped(const std::string& work, const std::string& why);

}  // namespace lds::benchmark
