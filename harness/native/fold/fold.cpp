// Folds a batch of group elements into a few, and raises one to a power, for checks/folding.py.

#include <algorithm>
#include <vector>

#include "field.hpp"

namespace fold {
namespace {

using Bytes = std::span<const std::uint8_t>;

// These two mirror _Law and _Description of gapsbench/checks/folding.py.
enum class Law : std::int32_t { sum, product, curve };  // NOLINT(performance-enum-size)

struct Description {
  Law law;
  int degree;
  const std::uint8_t* modulus;
  const Term* table;
  int table_size;
  const std::uint8_t* curve_a;  // These three only for a curve.
  const std::uint8_t* curve_b;
  const std::uint8_t* inverting_exponent;
};

template <class Group>
typename Group::Element power(const Group& group, const typename Group::Element& x,
                              Bytes exponent) {
  auto result = group.identity();
  for (const std::uint8_t byte : exponent) {
    for (int bit = 7; bit >= 0; --bit) {
      result = group.combine(result, result);
      if ((byte >> bit & 1) != 0) result = group.combine(result, x);
    }
  }
  return result;
}

template <int Degree>
struct Sums : Field<Degree> {
  using Element = typename Field<Degree>::Element;
  static Element identity() { return {}; }
  Element combine(const Element& x, const Element& y) const { return this->add(x, y); }
};

template <int Degree>
struct Products : Field<Degree> {
  using Element = typename Field<Degree>::Element;
  Element identity() const { return this->one(); }
  Element combine(const Element& x, const Element& y) const { return this->multiply(x, y); }
};

// y^2 = x^3 + ax + b in homogeneous coordinates. Infinity is written as zeros.
template <int Degree>
class Curve {
  using Coordinate = typename Field<Degree>::Element;

 public:
  struct Element {
    Coordinate x, y, z;
  };

  Curve(const Field<Degree>& field, const Description& described)
      : f_{field}, inverting_exponent_(described.inverting_exponent, f_.bytes) {
    f_.read(described.curve_a, a_);
    f_.read(described.curve_b, three_b_);
    three_b_ = thrice(three_b_);
  }

  Element identity() const { return {{}, f_.one(), {}}; }

  bool read(const std::uint8_t* data, Element& p) const {
    if (!f_.read(data, p.x) || !f_.read(data + f_.bytes, p.y)) return false;
    p.z = f_.one();
    if (p.x == Coordinate{} && p.y == Coordinate{}) p = identity();
    return true;
  }

  void write(const Element& p, std::uint8_t* data) const {
    const Coordinate inverse = power(f_, p.z, inverting_exponent_);
    f_.write(f_.multiply(p.x, inverse), data);
    f_.write(f_.multiply(p.y, inverse), data + f_.bytes);
  }

  // The addition law of Bosma and Lenstra, which has no exception in a group of odd order.
  Element combine(const Element& p, const Element& q) const {
    const Coordinate xx = f_.multiply(p.x, q.x);
    const Coordinate yy = f_.multiply(p.y, q.y);
    const Coordinate zz = f_.multiply(p.z, q.z);
    const Coordinate xy = dot(p.x, q.y, p.y, q.x);
    const Coordinate xz = dot(p.x, q.z, p.z, q.x);
    const Coordinate yz = dot(p.y, q.z, p.z, q.y);
    const Coordinate a_zz = f_.multiply(a_, zz);
    const Coordinate m = dot(a_, xz, three_b_, zz);
    const Coordinate n = dot(a_, f_.subtract(xx, a_zz), three_b_, xz);
    const Coordinate t = f_.add(thrice(xx), a_zz);
    const Coordinate sum = f_.add(yy, m);
    const Coordinate difference = f_.subtract(yy, m);
    return {f_.subtract(f_.multiply(xy, difference), f_.multiply(yz, n)),
            dot(sum, difference, t, n), dot(yz, sum, xy, t)};
  }

 private:
  Coordinate thrice(const Coordinate& x) const { return f_.add(f_.add(x, x), x); }

  Coordinate dot(const Coordinate& a, const Coordinate& b, const Coordinate& c,
                 const Coordinate& d) const {
    return f_.add(f_.multiply(a, b), f_.multiply(c, d));
  }

  Products<Degree> f_;
  Bytes inverting_exponent_;
  Coordinate a_{}, three_b_{};
};

template <int Degree, class Action>
bool with_degree(const Description& described, const Action& action) {
  const std::span table(described.table, described.table_size);
  const Field<Degree> field(read_number(described.modulus), table);
  if constexpr (Degree <= 2) {
    if (described.law == Law::curve) return action(Curve<Degree>(field, described));
  }
  return described.law == Law::sum ? action(Sums<Degree>{field}) : action(Products<Degree>{field});
}

template <class Action>
bool with_group(const Description& described, const Action& action) {
  switch (described.degree) {
    case 1:
      return with_degree<1>(described, action);
    case 2:
      return with_degree<2>(described, action);
    case 6:
      return with_degree<6>(described, action);
    case 12:
      return with_degree<12>(described, action);
    default:
      return false;
  }
}

}  // namespace

extern "C" bool fold_power(const Description* described, const std::uint8_t* element,
                           const std::uint8_t* exponent, std::size_t exponent_bytes,
                           std::uint8_t* result) {
  return with_group(*described, [&](const auto& group) {
    auto x = group.identity();
    if (!group.read(element, x)) return false;
    group.write(power(group, x, {exponent, exponent_bytes}), result);
    return true;
  });
}

// Item i goes to the bucket 1 + i mod `bucket_count`. Fold j combines the buckets that have bit j.
extern "C" bool fold_batch(const Description* described, const std::uint8_t* elements,
                           std::size_t element_bytes, std::size_t stride, std::size_t first,
                           std::size_t count, std::size_t bucket_count, std::uint8_t* folds) {
  return with_group(*described, [&](const auto& group) {
    auto x = group.identity();
    std::vector buckets(std::min(count, bucket_count), x);
    for (std::size_t i = 0; i < count; ++i) {
      if (!group.read(elements + i * stride, x)) return false;
      buckets[i % bucket_count] = group.combine(buckets[i % bucket_count], x);
    }
    for (std::size_t bit = 0; bucket_count >> bit != 0; ++bit) {
      x = group.identity();
      for (std::size_t i = 0; i < buckets.size(); ++i) {
        if (((1 + (first + i) % bucket_count) >> bit & 1) != 0) x = group.combine(x, buckets[i]);
      }
      group.write(x, folds + bit * element_bytes);
    }
    return true;
  });
}

}  // namespace fold
