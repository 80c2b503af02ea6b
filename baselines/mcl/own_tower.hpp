// Converts the values of a curve that MCL supports. Our records then hold coefficients in MCL's own
// tower, so only their order differs.
#pragma once

#include "common/records.hpp"
#include "mcl/groups.hpp"

namespace gapsbench::baselines::mcl {

template <std::size_t NumberBytes, GtOrder Order = over_fq6>
struct OwnTower : Records<NumberBytes> {
  using typename Records<NumberBytes>::Fq2Bytes;
  static constexpr GtOrder gt_order = Order;

  static void read_coordinate(Numbers<6>& p, int which, const Fq2Bytes& in) {
    put(p, 2 * which, in);
  }

  static Fq2Bytes coordinate(const Numbers<6>& p, int which) { return get(p, 2 * which); }
  static void read_coefficient(Numbers<12>& f, int k, const Fq2Bytes& in) {
    put(f, place_of(k), in);
  }
  static Fq2Bytes coefficient(const Numbers<12>& f, int k) { return get(f, place_of(k)); }

 private:
  static void put(auto& value, int place, const Fq2Bytes& in) {
    read(value.at(place), in.c0);
    read(value.at(place + 1), in.c1);
  }

  static Fq2Bytes get(const auto& value, int place) {
    using FqBytes = typename OwnTower::FqBytes;
    return {to_bytes<FqBytes>(value.at(place + 1)), to_bytes<FqBytes>(value.at(place))};
  }
};

}  // namespace gapsbench::baselines::mcl
