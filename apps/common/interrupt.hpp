// Ctrl-C ends a program at once, but never in the middle of a line or a file.
#pragma once

namespace haar::apps {

/// Installs the handler for SIGINT, SIGTERM and SIGHUP. The same signal a second time does not wait.
void catch_interrupts();

/// Whether such a signal is waiting for an `Uninterrupted` to end.
bool interrupted();

/// While any of these lives, on any thread, the signal waits.
class Uninterrupted {
 public:
  Uninterrupted();
  ~Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
};

}  // namespace haar::apps
