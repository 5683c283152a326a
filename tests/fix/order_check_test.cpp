#include "analyzer/fix/order_check.h"

#include <catch2/catch.hpp>

namespace lds::test {
namespace {

using enum OrderMatch;

/// One lane's access to a word: 'w' writes, 'r' reads, and 'b' is a barrier.
struct Access {
  char kind = 'b';
  int word = 0;
};

AccessOrder order_of(const std::vector<std::vector<Access>>& waves) {
  AccessOrder order{.arrays = {{.bytes = 64}}};
  for (const std::vector<Access>& wave : waves) {
    order.waves.emplace_back();
    for (const auto& [kind, word] : wave) {
      order.waves.back().push_back(order.steps.size());
      order.steps.push_back(kind == 'b' ? AccessOrder::Step()
                                        : AccessOrder::Step{kind == 'r', kind == 'w', 4, 4, 1, {{0, word * 4}}});
    }
  }
  return order;
}

TEST_CASE("a read must get its data from the same write as before") {
  const AccessOrder before = order_of({{{'w', 0}, {'w', 1}, {'r', 0}, {'r', 1}}});
  CHECK(compare_orders(before, order_of({{{'w', 5}, {'w', 0}, {'r', 5}, {'r', 0}}})) == one_to_one);
  CHECK(compare_orders(before, order_of({{{'w', 5}, {'w', 0}, {'r', 5}, {'r', 1}}})) == other_data);
  CHECK(compare_orders(before, order_of({{{'w', 5}, {'w', 5}, {'r', 5}, {'r', 5}}})) == other_data);
  CHECK(compare_orders(before, order_of({{{'w', 16}, {'w', 0}, {'r', 16}, {'r', 0}}})) == other_data);
  CHECK(compare_orders(before, order_of({{{'w', 0}, {'w', 1}, {'r', 0}}})) == changes_more);
}

TEST_CASE("memory may be used again in another way, but not by another wave between the same barriers") {
  const auto apart = [](int word) { return order_of({{{'w', 0}, {'r', 0}, {}}, {{}, {'w', word}, {'r', word}}}); };
  CHECK(compare_orders(apart(1), apart(0)) == same_data);
  const auto together = [](int word) { return order_of({{{'w', 0}, {}, {'r', 0}}, {{}, {'w', word}}}); };
  CHECK(compare_orders(together(1), together(0)) == other_data);
}

TEST_CASE("an array with an address that is not known may not move") {
  const auto with_unknown = [](int word) {
    AccessOrder order = order_of({{{'w', word}}});
    order.arrays[0].is_known = false;
    return order;
  };
  CHECK(compare_orders(with_unknown(0), with_unknown(1)) == other_data);
  CHECK(compare_orders(with_unknown(0), with_unknown(0)) == one_to_one);
}

}  // namespace
}  // namespace lds::test
