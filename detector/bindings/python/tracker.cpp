#include "detector/bindings/python/tracker.hpp"

namespace haar::python {

void bind_tracker(nanobind::module_& /*module*/) {}

}  // namespace haar::python
