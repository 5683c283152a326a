#include "tests/support/browser.h"

#include <unistd.h>

#include <iostream>

#include "support/process.h"
#include "tests/support/files.h"

namespace lds::test {

std::optional<std::string> in_browser(const std::string& html, int window_width) {
  const std::optional<Path> browser = find_program("chromium");
  if (!browser) {
    std::cout << "SKIPPED: this needs chromium on the PATH\n";
    return std::nullopt;
  }
  const ScratchFolder folder;
  Words command = {browser->string(),
                   "--headless",
                   "--disable-gpu",
                   "--no-first-run",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--user-data-dir=" + (folder.path() / "browser").string(),
                   "--window-size=" + std::to_string(window_width) + ",900"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // It does not start as root otherwise.
  return execute({command + Words{"--dump-dom", "file://" + folder.write("page.html", html)}}).output;
}

}  // namespace lds::test
