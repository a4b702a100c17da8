// Standard output, messages and the exit status.
#pragma once

#include <format>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace haar::apps {

inline constexpr int kExitFailure = 2;

/// An error whose message is written for the user.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

/// The system's words for `errno`.
std::string system_cause();
/// What went wrong, in words.
std::string cause_of(const std::exception& error);

/// Writes all of `text` to standard output at once, or throws. Once the program is interrupted, a reader
/// that has stopped reading is not waited for, and loses the rest.
void print(std::string_view text);
/// Writes "program: message" to standard error, as one line whatever the message holds.
void tell(std::string_view message);

/// Runs a program's `body` and exits with its status, or with the message of what it throws.
[[noreturn]] void run_program(const std::function<int()>& body);

}  // namespace haar::apps
