#include "apps/common/console.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>

#include "apps/common/interrupt.hpp"
#include "apps/common/text.hpp"

namespace haar::apps {

std::string system_cause() { return std::generic_category().message(errno); }

std::string cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what();
}

void print(std::string_view text) {
  if (text.empty()) return;
  const Uninterrupted whole_lines;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure("cannot write to standard output: {}", system_cause());
  }
}

void tell(std::string_view message) {
  std::fputs(fmt::format("{}: {}\n", program_invocation_short_name, one_line(message)).c_str(), stderr);
}

void run_program(const std::function<int()>& body) {
  // A closed pipe and a file size limit then fail the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  catch_interrupts();
  int status = kExitFailure;
  try {
    status = body();
  } catch (const std::exception& error) {
    tell(cause_of(error));
  }
  // All output is written. Unloading a hundred libraries takes time, and a stalled stream may hold a thread.
  std::quick_exit(status);
}

}  // namespace haar::apps
