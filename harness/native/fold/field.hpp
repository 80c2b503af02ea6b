// Implements textbook arithmetic in a field that is described at run time. This is a second
// implementation for checking the kernels, so it shares no code and no formula with them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace fold {

// Arithmetic modulo an odd q of at most `Words` 64-bit words, in Montgomery form. add, subtract and
// multiply are not inlined, which keeps the build short.
template <int Words>
class PrimeField {
 public:
  using Number = std::array<std::uint64_t, Words>;  // The least significant word comes first.
  static constexpr int bytes = 8 * Words;

  static Number read(const std::uint8_t* big_endian) {
    Number x{};
    for (int i = 0; i < bytes; ++i)
      x[Words - 1 - i / 8] = x[Words - 1 - i / 8] << 8 | big_endian[i];
    return x;
  }

  static void write(const Number& x, std::uint8_t* big_endian) {
    for (int i = 0; i < bytes; ++i) big_endian[i] = x[Words - 1 - i / 8] >> (56 - i % 8 * 8);
  }

  explicit PrimeField(const std::uint8_t* q) : q_(read(q)) {
    for (int bits = 1; bits < 64; bits *= 2) q_inverse_ *= 2 - q_[0] * q_inverse_;
    for (int bit = 0; bit < 128 * Words; ++bit) r_squared_ = add(r_squared_, r_squared_);
  }

  bool is_reduced(Number x) const { return subtract_from(x, q_); }
  Number to_montgomery(const Number& x) const { return multiply(x, r_squared_); }
  Number from_montgomery(const Number& x) const { return multiply(x, {1}); }

  [[gnu::noinline]] Number add(const Number& left, const Number& y) const {
    Number x = left;
    const bool carry = add_to(x, y);
    return reduced(x, carry);
  }

  [[gnu::noinline]] Number subtract(const Number& left, const Number& y) const {
    Number x = left;
    add_multiple(x.data(), q_, subtract_from(x, y) ? 1 : 0);
    return x;
  }

  // Computes the whole product first, and then reduces it word by word.
  [[gnu::noinline]] Number multiply(const Number& x, const Number& y) const {
    std::uint64_t t[2 * Words] = {};
    for (int i = 0; i < Words; ++i) t[i + Words] = add_multiple(t + i, y, x[i]);
    Number carries;
    for (int i = 0; i < Words; ++i) carries[i] = add_multiple(t + i, q_, -t[i] * q_inverse_);
    const bool carry = add_multiple(t + Words, carries, 1) != 0;
    Number high;
    std::copy_n(t + Words, Words, high.begin());
    return reduced(high, carry);
  }

  // Multiplies by a small positive number, by doubling and adding.
  Number times(const Number& x, unsigned factor) const {
    Number result = x;
    for (unsigned bit = std::bit_floor(factor) / 2; bit != 0; bit /= 2) {
      result = add(result, result);
      if ((factor & bit) != 0) result = add(result, x);
    }
    return result;
  }

 private:
  __extension__ using Wide = unsigned __int128;

  // The next three functions return what is carried or borrowed beyond the last word.
  static bool add_to(Number& x, const Number& y) { return add_multiple(x.data(), y, 1) != 0; }

  static bool subtract_from(Number& x, const Number& y) {
    bool borrow = false;
    for (int i = 0; i < Words; ++i) {
      const Wide difference = Wide{x[i]} - y[i] - (borrow ? 1 : 0);
      x[i] = static_cast<std::uint64_t>(difference);
      borrow = difference >> 64 != 0;
    }
    return borrow;
  }

  static std::uint64_t add_multiple(std::uint64_t* x, const Number& y, std::uint64_t factor) {
    Wide sum = 0;
    for (int i = 0; i < Words; ++i) {
      sum = (sum >> 64) + x[i] + Wide{y[i]} * factor;
      x[i] = static_cast<std::uint64_t>(sum);
    }
    return static_cast<std::uint64_t>(sum >> 64);
  }

  // Brings x with its carry, which together are below 2q, below q.
  Number reduced(const Number& x, bool carry) const {
    Number less = x;
    add_multiple(less.data(), q_, subtract_from(less, q_) == carry ? 0 : 1);
    return less;
  }

  Number q_;
  Number r_squared_{1};
  std::uint64_t q_inverse_ = 1;  // The inverse of q modulo 2^64.
};

// An entry of a multiplication table: the product of the basis elements `left` and `right` contains
// `factor` times the basis element `result`.
struct Term {
  std::int32_t left, right, result, factor;
};

// An extension of a PrimeField, given by its multiplication table. Its last basis element is 1.
template <int Words, int Degree>
class Field {
  using Prime = PrimeField<Words>;
  using Number = typename Prime::Number;

 public:
  using Element = std::array<Number, Degree>;
  static constexpr int bytes = Degree * Prime::bytes;

  Field(const std::uint8_t* q, std::span<const Term> table) : prime_field_(q), table_(table) {}

  Element one() const {
    Element x{};
    x.back() = prime_field_.to_montgomery({1});
    return x;
  }

  // Reads an element from big-endian bytes. Returns false if one of its numbers is not below q.
  bool read(const std::uint8_t* data, Element& x) const {
    for (Number& number : x) {
      number = Prime::read(data);
      if (!prime_field_.is_reduced(number)) return false;
      number = prime_field_.to_montgomery(number);
      data += Prime::bytes;
    }
    return true;
  }

  void write(const Element& x, std::uint8_t* data) const {
    for (const Number& number : x) {
      Prime::write(prime_field_.from_montgomery(number), data);
      data += Prime::bytes;
    }
  }

  Element add(Element x, const Element& y) const {
    for (int i = 0; i < Degree; ++i) x[i] = prime_field_.add(x[i], y[i]);
    return x;
  }

  Element subtract(Element x, const Element& y) const {
    for (int i = 0; i < Degree; ++i) x[i] = prime_field_.subtract(x[i], y[i]);
    return x;
  }

  Element multiply(const Element& x, const Element& y) const {
    if constexpr (Degree == 1) return {prime_field_.multiply(x[0], y[0])};
    Element z{};
    for (const auto& [left, right, result, factor] : table_) {
      const Number term =
          prime_field_.times(prime_field_.multiply(x[left], y[right]), std::abs(factor));
      z[result] =
          factor > 0 ? prime_field_.add(z[result], term) : prime_field_.subtract(z[result], term);
    }
    return z;
  }

 private:
  Prime prime_field_;
  std::span<const Term> table_;
};

}  // namespace fold
