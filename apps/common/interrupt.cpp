#include "apps/common/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace haar::apps {
namespace {

struct State {
  std::atomic<int> guards = 0;
  std::atomic<int> waiting_signal = 0;
};

State& state() {
  static constinit State instance;
  return instance;
}

// The handler has been reset by now. Dying of the signal itself lets a shell's loop stop too.
void deliver_waiting_signal() {
  if (interrupted()) std::raise(state().waiting_signal);
}

void on_signal(int signal) {
  state().waiting_signal = signal;
  if (state().guards == 0) deliver_waiting_signal();
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART | SA_RESETHAND | SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return state().waiting_signal != 0; }

Uninterrupted::Uninterrupted() {
  if (state().guards++ == 0) deliver_waiting_signal();
}

Uninterrupted::~Uninterrupted() {
  if (--state().guards == 0) deliver_waiting_signal();
}

}  // namespace haar::apps
