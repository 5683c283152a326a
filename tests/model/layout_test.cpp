#include <catch2/catch.hpp>
#include <functional>
#include <set>

#include "model/hardware/catalog.h"
#include "model/layout/layout_search.h"
#include "tests/support/random.h"

namespace lds::test {
namespace {

AccessSample sample_of(unsigned bytes, const std::function<int(int)>& word_of) {
  AccessSample sample{{Operation::store, bytes}, first_lanes(32), {}, 1};
  for (int lane = 0; lane < 32; ++lane) sample.offsets.push_back(word_of(lane) * 4);
  return sample;
}

std::string best_for(const ArrayWorkload& workload, const LayoutConstraints& constraints = {}) {
  const Architecture target = find_architecture("sm_90");
  const std::vector<RatedLayout> layouts = search_layouts(std::vector<LayoutCase>{{&workload, &target}}, constraints);
  return layouts.empty() ? "none" : describe(layouts.front().layout, workload.shape);
}

TEST_CASE("the search takes the simplest layout that frees all accesses") {
  const AccessSample row = sample_of(4, [](int lane) { return lane; });
  const AccessSample column = sample_of(4, [](int lane) { return lane * 32; });
  CHECK(best_for({{4, {32, 32}}, {row, column}, 4096}) == "pad each row by 1");
  CHECK(best_for({{4, {32, 32}}, {row, column}, 0}) == "swizzle the columns: [row][col ^ (row & 31)]");
  CHECK(best_for({{4, {1024}}, {row, column}, 4096}) == "leave 1 element free after every 32: [i + (i >> 5)]");
  CHECK(best_for({{4, {16, 16}}, {row, sample_of(4, [](int lane) { return (lane % 16 * 16) + (lane / 16); })}, 4096}) ==
        "swizzle the columns: [row][col ^ (row & 14)]");
  CHECK(best_for({{4, {32, 32}}, {row}, 4096}) == "none");
}

TEST_CASE("the search stops at its deadline") {
  const ArrayWorkload workload = {{4, {32, 32}}, {sample_of(4, [](int lane) { return lane * 32; })}, 4096};
  const Architecture target = find_architecture("sm_90");
  const std::vector<LayoutCase> cases = {{&workload, &target}};
  CHECK_THROWS_AS(search_layouts(cases, {}, Deadline(0)), OutOfTime);
  CHECK(!search_layouts(cases, {}, Deadline()).empty());
}

TEST_CASE("a wide access stays whole and aligned") {
  CHECK(best_for({{4, {32, 32}}, {sample_of(16, [](int lane) { return lane * 32; })}, 4096}) == "pad each row by 4");
  CHECK(best_for({{4, {32, 32}}, {sample_of(4, [](int lane) { return lane * 32; })}, 4096}, {.whole_bytes = 8}) ==
        "pad each row by 2");
}

TEST_CASE("a swizzle that no single shift gives is solved for") {
  const auto spread = [](std::array<int, 5> bits) {
    return sample_of(4, [=](int lane) {
      int word = 0;
      for (int bit = 0; bit < 5; ++bit) word |= ((lane >> bit) & 1) << bits.at(bit);
      return word;
    });
  };
  const ArrayWorkload workload = {
      {4, {4096}}, {spread({5, 6, 2, 3, 4}), spread({0, 1, 2, 10, 11}), spread({0, 1, 2, 3, 4})}, 0};
  CHECK(best_for(workload) == "swizzle the index: [i ^ ((i >> 5) & 3) ^ ((i >> 7) & 24)]");
}

TEST_CASE("every layout that is found gives each element a place of its own, within the new size") {
  Random random(GENERATE(range(0U, 40U)) + (1000 * Catch::rngSeed()));
  ArrayWorkload workload{
      {4, random.pick<std::vector<std::int64_t>>({{1024}, {1040}, {32, 32}, {64, 16}, {3, 24, 16}, {40, 48}})},
      {},
      1 << 16};
  for (int i = random.between(1, 4); i > 0; --i) {
    const int stride = random.pick({2, 4, 8, 16, 32, 48, 64});
    const int run = random.pick({1, 1, 2, 8});
    workload.samples.push_back(sample_of(4, [&](int lane) { return ((lane / run * stride) + (lane % run)) % 1024; }));
  }
  const Architecture target = find_architecture("sm_90");
  for (const RatedLayout& rated : search_layouts(std::vector<LayoutCase>{{&workload, &target}}, {})) {
    const Layout& layout = rated.layout;
    INFO(describe(layout, workload.shape));
    std::set<std::int64_t> places;
    for (std::int64_t i = 0; i < workload.shape.elements(); ++i)
      places.insert(offset_in(layout, workload.shape, i * 4));
    CHECK(std::ssize(places) == workload.shape.elements());
    CHECK(*places.rbegin() < (workload.shape.elements() * 4) + extra_bytes(layout, workload.shape));
    CHECK(cost_of(workload, target, layout, false).value().cycles < cost_of(workload, target).cycles);
  }
}

}  // namespace
}  // namespace lds::test
