#include <catch2/catch.hpp>

#include "analyzer/cli/run.h"
#include "tests/fix/support.h"
#include "tests/support/browser.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

using Catch::Contains;

TEST_CASE("the page steps through waves and iterations in a browser, and source text stays text") {
  const ScratchFolder folder;
  const std::string markup = "</pre></script><img src=x onerror=alert(1)><!--";
  const std::string loop =
      "#pragma unroll 1\n  for (int i = 1; i < 3; ++i) { __syncthreads(); out[x] += tile[y][x * (y % 2 + i) % 32]; } "
      "// " +
      markup;
  const std::string file = folder.write("<b>\"&.cu", launched(transposing("[32][32] /* " + markup + " */", loop)));
  const Outcome outcome = run(std::vector<std::string>{"--format=html", "--arch=sm_90", "--arch=gfx942", file});
  CHECK(outcome.status == ExitStatus::findings);
  CHECK_THAT(outcome.output, !Contains("<img") && !Contains("<b>\"") && !Contains("</pre></script>"));

  const std::optional<std::string> page = in_browser(outcome.output + R"js(<script>
    const all = (query, root = document) => [...root.querySelectorAll(query)];
    const [before, after] = all('.sides details[open]');
    const looped = all('#f0-8 details')[0];
    looped.open = true;
    looped.dispatchEvent(new Event('toggle'));
    const wordOfLane1 = (wave, iteration) => {
      const [waves, iterations] = all('input', looped);
      for (const [slider, value] of [[waves, wave], [iterations, iteration]]) {
        slider.value = value;
        slider.dispatchEvent(new Event('input', {bubbles: true}));
      }
      return all('svg text', looped).map(text => text.textContent).filter(text => text.startsWith('word'))[1];
    };
    document.body.textContent = JSON.stringify({
      before: all('.collides', before).length,
      after: [all('.collides', after).length, all('.free', after).length],
      drawn: before.querySelector('svg').getBoundingClientRect().height > 200,
      steps: [wordOfLane1(0, 0), wordOfLane1(0, 1), wordOfLane1(1, 1)],
      cost: all('#f0-6 td').slice(1, 3).map(cell => cell.textContent),
      links: all('a').every(link => document.getElementById(link.hash.slice(1))),
      shown: all('pre, del').filter(text => text.textContent.includes('onerror=alert(1)><!-' + '-')).length > 2,
      wide: document.documentElement.scrollWidth > innerWidth,
      foreign: all('img, link, [src]').length + performance.getEntriesByType('resource').length});
  </script>)js",
                                                     GENERATE(1200, 500));
  if (page) {
    CHECK_THAT(*page, Contains(R"({"before":32,"after":[0,32],"drawn":true,"steps":["word 1","word 2","word 35"],)"
                               R"("cost":["2,048","1,984"],"links":true,"shown":true,"wide":false,"foreign":0})"));
  }
}

}  // namespace
}  // namespace lds::test
