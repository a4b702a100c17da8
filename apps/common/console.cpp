#include "apps/common/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <format>
#include <mutex>
#include <new>
#include <system_error>

#include "apps/common/interrupt.hpp"
#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

// Waits for its reader in `poll` and never in `write`, so that it can notice an interrupt.
class Stream {
 public:
  explicit Stream(int descriptor) : descriptor_(descriptor) {}

  // False on an error, which `errno` names.
  bool write(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    const Uninterrupted whole_lines;
    while (!text.empty() && wait_for_room()) {
      const std::string_view piece = first_piece(text);
      const ssize_t written = ::write(descriptor_, piece.data(), piece.size());
      if (written >= 0) {
        text.remove_prefix(written);
      } else if (errno != EAGAIN) {
        return false;
      }
    }
    return true;
  }

 private:
  // What a pipe with any room takes without waiting, in whole lines unless one is longer than that.
  static std::string_view first_piece(std::string_view text) {
    const std::string_view most = text.substr(0, PIPE_BUF);
    const std::size_t last_end = most.rfind('\n');
    return last_end == std::string_view::npos ? most : most.substr(0, last_end + 1);
  }

  bool wait_for_room() {
    constexpr int kPatienceMs = 500;
    pollfd request = {descriptor_, POLLOUT, 0};
    while (!abandoned_) {
      const bool last_chance = interrupted();
      if (poll(&request, 1, kPatienceMs) > 0) return true;
      abandoned_ = last_chance;
    }
    return false;
  }

  int descriptor_;
  std::mutex mutex_;
  bool abandoned_ = false;
};

}  // namespace

std::string system_cause() { return std::generic_category().message(errno); }

std::string cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what();
}

void print(std::string_view text) {
  static Stream output(STDOUT_FILENO);
  if (!output.write(text)) throw Failure("cannot write to standard output: {}", system_cause());
}

void tell(std::string_view message) {
  static Stream errors(STDERR_FILENO);
  errors.write(std::format("{}: {}\n", program_invocation_short_name, one_line(message)));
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
