#pragma once

#include <memory>

#include "cascade/tables.hpp"
#include "detector/backends/engine.hpp"
#include "detector/platform/threads.hpp"

namespace haar {

// The cascade and the threads must outlive the engine. It takes no lock that a fork could leave held.
[[nodiscard]] std::unique_ptr<Engine> make_cpu_engine(const model::Tables& cascade, const Threads& threads);

}  // namespace haar
