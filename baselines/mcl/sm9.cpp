// The adapter for MCL on SM9's curve, which MCL does not support. MCL fails with u^2 = -2, but
// works in a tower that is isomorphic to ours: i^2 = -5 and W^6 = i, with a D-type twist.
//
// With c^2 = 2/5 and l^6 = -1 / 5c, the isomorphism is u = c i and w = 1 / (l W).

#include "common/sm9.hpp"

#include "common/curve_operations.hpp"
#include "common/records.hpp"
#include "mcl/build.hpp"
#include "mcl/groups.hpp"

namespace gapsbench::baselines {
namespace mcl {
namespace {

struct Fq : Numbers<1> {
  Fq() = default;
  explicit Fq(int value) { api().fq_set(word, value); }

  Fq operator*(const Fq& b) const {
    Fq r;
    api().fq_mul(r.word, word, b.word);
    return r;
  }

  Fq operator/(const Fq& b) const {
    Fq r;
    api().fq_div(r.word, word, b.word);
    return r;
  }
};

// Maps one of our coefficients in Fq to one of MCL's, by a change of place and a factor.
class CoefficientMap {
 public:
  CoefficientMap() = default;
  CoefficientMap(int place, const Fq& factor) : place_(place), to_(factor), back_(Fq(1) / factor) {}

  void put(auto& value, const Bytes32& in) const {
    read(value.at(place_), in);
    api().fq_mul(value.at(place_), value.at(place_), to_.word);
  }

  Bytes32 get(const auto& value) const {
    Fq x;
    api().fq_mul(x.word, value.at(place_), back_.word);
    return to_bytes<Bytes32>(x.word);
  }

 private:
  int place_ = 0;
  Fq to_{}, back_{};
};

struct CoefficientMaps {
  CoefficientMap of_twist[2][2];
  CoefficientMap of_fq12[6][2];

  CoefficientMaps() {
    Fq l{};
    read(l.word, Bytes32::encode(
                     from_hex("27266f4c7b52317d16034e34cbeebe0dc1f289b832d8dd650feb5fb993d96508")));
    const Fq ll = l * l;
    const Fq c = Fq(-1) / (Fq(5) * ll * ll * ll);
    for (const int which : {0, 1}) {
      const Fq scale = which == 0 ? ll : ll * l;
      of_twist[which][0] = {2 * which, scale};
      of_twist[which][1] = {2 * which + 1, scale * c};
    }
    of_fq12[0][0] = {0, Fq(1)};
    of_fq12[0][1] = {1, c};
    // (a + b u) w^k = (b c - a i / 5) W^(6 - k) / l^k
    Fq scale(1);
    for (int k = 1; k < 6; ++k) {
      scale = scale / l;
      of_fq12[k][0] = {place_of(6 - k) + 1, scale / Fq(-5)};
      of_fq12[k][1] = {place_of(6 - k), scale * c};
    }
  }
};

class IsomorphicTower {
 public:
  using FqBytes = Bytes32;
  using Fq2Bytes = baselines::Fq2Bytes;
  using G1Bytes = baselines::G1Bytes;
  using G2Bytes = baselines::G2Bytes;
  using GtBytes = baselines::GtBytes;
  static constexpr GtOrder gt_order = over_fq4;

  static void read_coordinate(Numbers<6>& p, int which, const Fq2Bytes& in) {
    put(p, maps().of_twist[which], in);
  }

  static Fq2Bytes coordinate(const Numbers<6>& p, int which) {
    return get(p, maps().of_twist[which]);
  }

  static void read_coefficient(Numbers<12>& f, int k, const Fq2Bytes& in) {
    put(f, maps().of_fq12[k], in);
  }

  static Fq2Bytes coefficient(const Numbers<12>& f, int k) { return get(f, maps().of_fq12[k]); }

 private:
  static const CoefficientMaps& maps() {
    static const CoefficientMaps made;
    return made;
  }

  static void put(auto& value, const CoefficientMap (&pair)[2], const Fq2Bytes& in) {
    pair[0].put(value, in.c0);
    pair[1].put(value, in.c1);
  }

  static Fq2Bytes get(const auto& value, const CoefficientMap (&pair)[2]) {
    return {pair[1].get(value), pair[0].get(value)};
  }
};

using Sm9 = Library<IsomorphicTower>;

// Sets MCL to SM9's curve through its C++ interface, since the C interface takes only the curves
// that MCL knows.
void set_curve() {
  struct CurveParam {
    const char* t = "0x600000000058f98a";
    int b = 5;
    int xi_minus_i = 0;
    bool m_type = false;
    int id = 99;  // Differs from all of MCL's ids, for which it has special cases.
    int minus_i_squared = 5;
  };
  api();
  void (*const init)(bool*, const CurveParam&) =
      required("_ZN3mcl11initPairingEPbRKNS_10CurveParamE");
  bool accepted = false;
  init(&accepted, {});
  if (!accepted) throw std::runtime_error("it refuses SM9's parameters");
  Api::verify_orders();
}

// MCL may pick either cube root of unity for GLV, but only one of them fits its lattice. This tests
// a multiplication, and switches to the other root if the result is wrong.
void fix_cube_root() {
  constexpr int bit = 200;
  const auto p = generator<Sm9::G1>();
  auto doubled = p;
  for (int i = 0; i < bit; ++i) Sm9::G1::twice(doubled);
  U256 k{};
  k[bit / 32] = 1U << (bit % 32);
  if (api().g1.is_equal(Sm9::G1::multiply(p, k).word, doubled.word) != 0) return;
  const std::string bits = std::to_string(64 * api().words);
  u64* root = optional("_ZN3mcl5GLV1TINS_3EcTINS_3FpTILi0ELm" + bits + "EEEEEE2rwE");
  if (root == nullptr) throw std::runtime_error("its GLV is wrong for SM9, and cannot be mended");
  api().fq_mul(root, root, root);
}

}  // namespace
}  // namespace mcl

Registry make_registry() {
  mcl::set_curve();
  mcl::fix_cube_root();
  Registry registry(mcl::version(), mcl::build());
  registry.add_info("note",
                    "SM9 is not a curve that MCL supports. It runs in an isomorphic tower, and the "
                    "conversions are timed.");
  register_sm9<mcl::Sm9>(registry);
  register_curve<mcl::Sm9>(registry, "");
  return registry;
}

}  // namespace gapsbench::baselines
