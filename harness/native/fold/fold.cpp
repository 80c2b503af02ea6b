// The library that gapsbench/checks/folding.py calls. It folds a batch of group elements into a
// few, and raises a single element to a power.

#include <algorithm>
#include <vector>

#include "field.hpp"

namespace fold {
namespace {

using Bytes = std::span<const std::uint8_t>;

// Law and Description mirror the classes of those names in gapsbench/checks/folding.py.
enum class Law : std::int32_t { sum, product, curve };  // NOLINT(performance-enum-size)

struct Description {
  Law law;
  int number_bytes;
  int degree;
  const std::uint8_t* modulus;
  const Term* table;
  int table_size;
  const std::uint8_t* curve_a;  // The last three fields are set only for a curve.
  const std::uint8_t* curve_b;
  const std::uint8_t* inverting_exponent;  // The size of the field, minus 2.
};

// Raises x to a big-endian exponent, by squaring and multiplying. A Group has the type Element and
// the functions identity, combine, read and write.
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

template <class F>
struct AdditiveGroup : F {
  using Element = typename F::Element;
  static Element identity() { return {}; }
  Element combine(const Element& x, const Element& y) const { return this->add(x, y); }
};

template <class F>
struct MultiplicativeGroup : F {
  using Element = typename F::Element;
  Element identity() const { return this->one(); }
  Element combine(const Element& x, const Element& y) const { return this->multiply(x, y); }
};

// The group of points on y^2 = x^3 + ax + b, in homogeneous coordinates. In bytes, a point is
// affine, and the point at infinity is all zeros.
template <class F>
class Curve {
  using Coordinate = typename F::Element;

 public:
  struct Element {
    Coordinate x, y, z;
  };

  Curve(const F& field, const Description& description)
      : field_{field}, inverting_exponent_(description.inverting_exponent, field_.bytes) {
    field_.read(description.curve_a, a_);
    field_.read(description.curve_b, three_b_);
    three_b_ = thrice(three_b_);
  }

  Element identity() const { return {{}, field_.one(), {}}; }

  bool read(const std::uint8_t* data, Element& p) const {
    if (!field_.read(data, p.x) || !field_.read(data + field_.bytes, p.y)) return false;
    p.z = field_.one();
    if (p.x == Coordinate{} && p.y == Coordinate{}) p = identity();
    return true;
  }

  void write(const Element& p, std::uint8_t* data) const {
    const Coordinate inverse = power(field_, p.z, inverting_exponent_);
    field_.write(field_.multiply(p.x, inverse), data);
    field_.write(field_.multiply(p.y, inverse), data + field_.bytes);
  }

  // The addition law of Bosma and Lenstra, which has no exception in a group of odd order.
  Element combine(const Element& p, const Element& q) const {
    const Coordinate xx = field_.multiply(p.x, q.x);
    const Coordinate yy = field_.multiply(p.y, q.y);
    const Coordinate zz = field_.multiply(p.z, q.z);
    const Coordinate xy = dot(p.x, q.y, p.y, q.x);
    const Coordinate xz = dot(p.x, q.z, p.z, q.x);
    const Coordinate yz = dot(p.y, q.z, p.z, q.y);
    const Coordinate a_zz = field_.multiply(a_, zz);
    const Coordinate m = dot(a_, xz, three_b_, zz);
    const Coordinate n = dot(a_, field_.subtract(xx, a_zz), three_b_, xz);
    const Coordinate t = field_.add(thrice(xx), a_zz);
    const Coordinate sum = field_.add(yy, m);
    const Coordinate difference = field_.subtract(yy, m);
    return {field_.subtract(field_.multiply(xy, difference), field_.multiply(yz, n)),
            dot(sum, difference, t, n), dot(yz, sum, xy, t)};
  }

 private:
  Coordinate thrice(const Coordinate& x) const { return field_.add(field_.add(x, x), x); }

  // Returns a * b + c * d.
  Coordinate dot(const Coordinate& a, const Coordinate& b, const Coordinate& c,
                 const Coordinate& d) const {
    return field_.add(field_.multiply(a, b), field_.multiply(c, d));
  }

  MultiplicativeGroup<F> field_;
  Bytes inverting_exponent_;
  Coordinate a_{}, three_b_{};
};

template <int Words, int Degree, class Action>
bool with_field(const Description& description, const Action& action) {
  using F = Field<Words, Degree>;
  const F field(description.modulus, std::span(description.table, description.table_size));
  if constexpr (Degree <= 2) {
    if (description.law == Law::curve) return action(Curve<F>(field, description));
  }
  return description.law == Law::sum ? action(AdditiveGroup<F>{field})
                                     : action(MultiplicativeGroup<F>{field});
}

template <int Words, class Action>
bool with_words(const Description& description, const Action& action) {
  switch (description.degree) {
    case 1:
      return with_field<Words, 1>(description, action);
    case 2:
      return with_field<Words, 2>(description, action);
    case 6:
      return with_field<Words, 6>(description, action);
    case 12:
      return with_field<Words, 12>(description, action);
    default:
      return false;
  }
}

// Calls `action` with the described group, and returns its result. False for an unknown size.
template <class Action>
bool with_group(const Description& description, const Action& action) {
  if (description.number_bytes == 32) return with_words<4>(description, action);
  return description.number_bytes == 48 && with_words<6>(description, action);
}

}  // namespace

// Writes element^exponent to `result`. Returns false if the element is not canonical.
extern "C" bool fold_power(const Description* description, const std::uint8_t* element,
                           const std::uint8_t* exponent, std::size_t exponent_bytes,
                           std::uint8_t* result) {
  return with_group(*description, [&](const auto& group) {
    auto x = group.identity();
    if (!group.read(element, x)) return false;
    group.write(power(group, x, {exponent, exponent_bytes}), result);
    return true;
  });
}

// Writes the folds of `count` elements, which lie `stride` bytes apart and are the items from
// `first` on. Item i has the label 1 + i mod `bucket_count`, and fold j combines the items whose
// label has bit j. Returns false if an element is not canonical.
extern "C" bool fold_batch(const Description* description, const std::uint8_t* elements,
                           std::size_t element_bytes, std::size_t stride, std::size_t first,
                           std::size_t count, std::size_t bucket_count, std::uint8_t* folds) {
  return with_group(*description, [&](const auto& group) {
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
