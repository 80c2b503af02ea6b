// Gives a Montgomery reduction its modulus, either as a constant or as data that nvcc cannot see.
//
// ptxas drops the multiplies by a constant limb of 0, 1 or 2^32 - 1, and SM2's prime has hardly any
// others. A method that stands for code for any prime must therefore read its modulus at run time.
#pragma once

#include "gapsbench/field/montgomery.hpp"

namespace gapsbench {

template <class Modulus>
struct ModulusData {
  Narrow<Modulus> limbs;
  u64 minus_inverse;
};

// The same modulus, which a GPU reads from constant memory.
template <class Modulus>
struct AtRunTime : Modulus {
  static constexpr bool is_read_at_run_time = true;
};

#ifdef __CUDACC__
template <class Modulus>
__constant__ ModulusData<Modulus> modulus_in_constant_memory{Modulus::value,
                                                             Montgomery<Modulus>::minus_inverse};
#endif

template <class Modulus>
GB_INLINE const ModulusData<Modulus>& modulus_data() {
  if constexpr (on_device && requires { Modulus::is_read_at_run_time; }) {
#ifdef __CUDACC__
    return modulus_in_constant_memory<Modulus>;
#endif
  } else {
    static constexpr ModulusData<Modulus> known{Modulus::value, Montgomery<Modulus>::minus_inverse};
    return known;
  }
}

}  // namespace gapsbench
