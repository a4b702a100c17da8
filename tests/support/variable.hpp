#pragma once

#include <cstdlib>

namespace haar::test {

// Sets an environment variable for a scope.
// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads one meanwhile
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) { setenv(name, value, 1); }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { unsetenv(name_); }

 private:
  const char* name_;
};
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace haar::test
