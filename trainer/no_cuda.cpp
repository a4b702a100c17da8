#include "trainer/workbench.hpp"

std::unique_ptr<haar::trainer::Workbench> haar::trainer::make_cuda_workbench(int /*number*/) {
  throw DeviceError(cuda_status());
}
