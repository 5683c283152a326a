#include "analyzer/worker/isolation.h"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <cstdlib>

#include "support/process.h"

namespace lds::test {
namespace {

using enum TaskOutcome::Ending;

TaskOutcome outcome_of(std::function<std::string(const SaveProgress&)> work, double seconds = 60) {
  return run_isolated(std::vector<Task>{{"test", std::move(work), seconds}}, {}).front();
}

TEST_CASE("a task's output comes back whole, after its progress") {
  const std::string large(300'000, 'x');
  const TaskOutcome outcome = outcome_of([&](const SaveProgress& save) {
    save("half");
    return large + "!";
  });
  CHECK(outcome.ending == finished);
  CHECK(outcome.output == large + "!");
}

TEST_CASE("the progress of a task that fails or runs out of time is kept") {
  const TaskOutcome thrown = outcome_of([](const SaveProgress& save) -> std::string {
    save("half");
    throw std::logic_error("why");
  });
  CHECK(std::tie(thrown.ending, thrown.output, thrown.saved) == std::tuple(failed, "why", "half"));
  const TaskOutcome late = outcome_of(
      [](const SaveProgress& save) {
        save("half");
        pause();
        return std::string();
      },
      0.5);
  CHECK(std::tie(late.ending, late.saved) == std::tuple(out_of_time, "half"));
}

TEST_CASE("a task three levels down can still read the variables of the first") {
  const auto within = [](const std::function<std::string()>& work) {
    return outcome_of([&](const SaveProgress&) { return work(); }).output;
  };
  const std::string read = within([&] {
    std::array<char, 8192> first{};
    first.fill('1');
    return within([&] {
      return within([&] {
        std::array<volatile char, 65536> third{};
        for (volatile char& each : third) each = '3';
        return std::string(first.begin(), first.end());
      });
    });
  });
  CHECK(read == std::string(8192, '1'));
}

TEST_CASE("a program is ended at its deadline, and not before") {
  CHECK(execute({.words = {"sleep", "600"}, .deadline = Deadline(0)}).signal != 0);
  CHECK(execute({.words = {"true"}, .deadline = Deadline(600)}).succeeded());
}

}  // namespace
}  // namespace lds::test
