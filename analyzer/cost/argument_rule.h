#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lds {

/// Says how the ways follow an argument, such as "32-way when 'pitch' is a multiple of 32; free when it is odd".
/// `ways` has those for the values from 1 on, and at least 64 of them.
std::string describe_by_argument(const std::string& name, std::span<const std::uint64_t> ways);

}  // namespace lds
