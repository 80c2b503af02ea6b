// Implements textbook arithmetic in a field that is described at run time. This is a second
// implementation for checking the kernels, so it shares no code and no formula with them.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace fold {

using Number = std::array<std::uint64_t, 4>;  // A 256-bit number, least significant word first.
inline constexpr int number_bytes = 32;

inline Number read_number(const std::uint8_t* big_endian) {
  Number x{};
  for (int i = 0; i < number_bytes; ++i) x[3 - i / 8] = x[3 - i / 8] << 8 | big_endian[i];
  return x;
}

inline void write_number(const Number& x, std::uint8_t* big_endian) {
  for (int i = 0; i < number_bytes; ++i) big_endian[i] = x[3 - i / 8] >> (56 - i % 8 * 8);
}

// Arithmetic modulo an odd q below 2^256, in Montgomery form. add, subtract and multiply are not
// inlined, which keeps the build short.
class PrimeField {
 public:
  explicit PrimeField(const Number& q) : q_(q) {
    for (int bits = 1; bits < 64; bits *= 2) q_inverse_ *= 2 - q[0] * q_inverse_;
    for (int bit = 0; bit < 512; ++bit) r_squared_ = add(r_squared_, r_squared_);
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
    std::uint64_t t[8] = {};
    for (int i = 0; i < 4; ++i) t[i + 4] = add_multiple(t + i, y, x[i]);
    Number carries;
    for (int i = 0; i < 4; ++i) carries[i] = add_multiple(t + i, q_, -t[i] * q_inverse_);
    const bool carry = add_to(carries, {t[4], t[5], t[6], t[7]});
    return reduced(carries, carry);
  }

 private:
  __extension__ using Wide = unsigned __int128;

  // The next three functions return what is carried or borrowed beyond the four words.
  static bool add_to(Number& x, const Number& y) { return add_multiple(x.data(), y, 1) != 0; }

  static bool subtract_from(Number& x, const Number& y) {
    bool borrow = false;
    for (int i = 0; i < 4; ++i) {
      const Wide difference = Wide{x[i]} - y[i] - (borrow ? 1 : 0);
      x[i] = static_cast<std::uint64_t>(difference);
      borrow = difference >> 64 != 0;
    }
    return borrow;
  }

  static std::uint64_t add_multiple(std::uint64_t* x, const Number& y, std::uint64_t factor) {
    Wide sum = 0;
    for (int i = 0; i < 4; ++i) {
      sum = (sum >> 64) + x[i] + Wide{y[i]} * factor;
      x[i] = static_cast<std::uint64_t>(sum);
    }
    return static_cast<std::uint64_t>(sum >> 64);
  }

  // Brings x + carry * 2^256, which is below 2q, below q.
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
  std::int8_t left, right, result, factor;
};

// An extension of a PrimeField, given by its multiplication table. Its last basis element is 1.
template <int Degree>
class Field {
 public:
  using Element = std::array<Number, Degree>;
  static constexpr int bytes = Degree * number_bytes;

  Field(const Number& q, std::span<const Term> table) : prime_field_(q), table_(table) {}

  Element one() const {
    Element x{};
    x.back() = prime_field_.to_montgomery({1});
    return x;
  }

  // Reads an element from big-endian bytes. Returns false if one of its numbers is not below q.
  bool read(const std::uint8_t* data, Element& x) const {
    for (Number& number : x) {
      number = read_number(data);
      if (!prime_field_.is_reduced(number)) return false;
      number = prime_field_.to_montgomery(number);
      data += number_bytes;
    }
    return true;
  }

  void write(const Element& x, std::uint8_t* data) const {
    for (const Number& number : x) {
      write_number(prime_field_.from_montgomery(number), data);
      data += number_bytes;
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
      const Number product = prime_field_.multiply(x[left], y[right]);
      for (int i = 0; i < std::abs(factor); ++i) {
        z[result] = factor > 0 ? prime_field_.add(z[result], product)
                               : prime_field_.subtract(z[result], product);
      }
    }
    return z;
  }

 private:
  PrimeField prime_field_;
  std::span<const Term> table_;
};

}  // namespace fold
