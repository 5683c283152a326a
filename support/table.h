#pragma once

#include <string>
#include <vector>

namespace lds {

/// A line for each row, with the columns lined up. The first `left_aligned` are flush left, and the others flush right.
/// The last cell of a row that is shorter than the first row runs on over the rest.
std::vector<std::string> table_lines(const std::vector<std::vector<std::string>>& rows, std::size_t left_aligned = 1);

}  // namespace lds
