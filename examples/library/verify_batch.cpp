// Verifies a batch of SM9 signatures: on the GPU if this program was built with CUDA and finds a
// card, and else on the CPU. It exits with 1 if an answer is wrong.

#include "standard_signature.hpp"

int main() try {
#ifdef WITH_CUDA
  if (has_gpu()) {
    std::cout << "On the GPU: ";
    return verify_on_gpu() ? 0 : 1;
  }
#endif
  std::cout << "On the CPU: ";
  return verify_standard_signature<gapsbench::Kernel<gapsbench::op::sm9_verify>>(64) ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
