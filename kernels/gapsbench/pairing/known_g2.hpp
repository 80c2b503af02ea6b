// Runs the Miller loop for a point Q of G2 that many items share: from Stored lines (Xie et al.,
// Algorithms 2 and 3), or otherwise as for any other point.
#pragma once

#include "gapsbench/pairing/miller.hpp"

namespace gapsbench {

// The forms in which a line is stored, for the values of the switch `stored_lines`. Each is made
// from the line's value at P = (1, 1), and at(prepared(p)) evaluates it at any other P.
template <class F2>
struct PlainStoredLine {
  using Point = Affine<typename F2::Base>;

  Line<F2> line;

  GB_INLINE static PlainStoredLine of(const Line<F2>& l) { return {l}; }
  GB_INLINE static Point prepared(const Point& p) { return p; }
  GB_INLINE Line<F2> at(const Point& p) const {
    return Line<F2>::of(line.constant(), line.b * p.x, line.y_term() * p.y);
  }
};

// The term with y is never zero for finite points. If either point is infinity, the other two terms
// become zero, and the final exponentiation sends the line to 1.
template <class F2>
struct NormalisedStoredLine {
  using Point = Affine<typename F2::Base>;

  F2 constant, x_term;

  GB_INLINE static NormalisedStoredLine of(const Line<F2>& l) {
    const F2 scale = l.y_term().inverse();
    return {F2::multiply_cold(l.constant(), scale), F2::multiply_cold(l.b, scale)};
  }

  // Returns x / y and 1 / y.
  GB_INLINE static Point prepared(const Point& p) {
    const auto scale = p.y.inverse();
    return {F2::Base::multiply_cold(p.x, scale), scale};
  }

  GB_INLINE NormalisedLine<F2> at(const Point& p) const {
    return {Line<F2>::of(constant * p.y, x_term * p.x, F2::one())};
  }
};

template <class Curve, class Config, bool Stored>
class KnownG2 {
  using F = Fq<Curve, Config>;
  using F2 = Fq2<Curve, Config>;
  using Count = MillerLoopCount<Curve, Config>;
  using StoredLine = std::conditional_t<Config::stored_lines == StoredLines::normalised,
                                        NormalisedStoredLine<F2>, PlainStoredLine<F2>>;

 public:
  static constexpr int jobs = 1;

  GB_INLINE void fill(const Affine<F2>& q, int /*job*/) {
    infinite_ = q.is_infinity();
    FreshLines<F2> lines({F::one(), F::one()}, q);
    StoredLine* next = line_;
    walk_digits<Count, false>([&](int digit) GB_LAMBDA {
      *next++ = StoredLine::of(lines.tangent());
      if (digit != 0) *next++ = StoredLine::of(lines.chord(digit));
    });
    if constexpr (is_bn<Curve>) {
      next[0] = StoredLine::of(lines.template last_chord<1>());
      next[1] = StoredLine::of(lines.template last_chord<2>());
    }
  }

  template <int Lanes>
  GB_CALL void miller(Fq12On<Curve, Config, Lanes>& f, const Affine<F>& p) const {
    if constexpr (Packable<F2>) {
      if (miller_in_pack(f, p)) return;
    }
    Reader lines = lines_at(p);
    MillerFunction<Curve, Config, Lanes>::accumulate(f, lines);
    f.set_one_if(either(p.is_infinity(), infinite_));
  }

  // Does the same in a pack, and returns whether there was one.
  bool miller_in_pack(Fp12<F2>& f, const Affine<F>& p) const
    requires Packable<F2>
  {
    const auto of_pack = [this](const Affine<Packed<F>>& ps) {
      ReaderOver<Packed<F>> lines{line_, Packed<StoredLine>::prepared(ps)};
      Fp12<Packed<F2>> value;
      MillerFunction<Curve, InPack<Config>>::accumulate(value, lines);
      value.set_one_if(ps.is_infinity());
      return value;
    };
    return !infinite_ && computed_in_pack<F2>(PackCost::miller, this, f, of_pack, p);
  }

  // Has the interface of FreshLines, but returns the stored lines in order. Field is that of P.
  template <class Field>
  struct ReaderOver {
    const StoredLine* next;
    Affine<Field> p;

    GB_INLINE auto tangent() {
      if constexpr (IsPacked<Field>) {
        return broadcast(*next++).at(p);
      } else {
        return next++->at(p);
      }
    }
    GB_INLINE auto chord(int /*digit*/) { return tangent(); }
    template <int Power>
    GB_INLINE auto last_chord() {
      return tangent();
    }
  };
  using Reader = ReaderOver<F>;

  GB_INLINE Reader lines_at(const Affine<F>& p) const { return {line_, StoredLine::prepared(p)}; }
  GB_INLINE bool is_infinity() const { return infinite_; }

 private:
  StoredLine line_[Count::lines];
  bool infinite_;
};

template <class Curve, class Config>
class KnownG2<Curve, Config, false> {
 public:
  static constexpr int jobs = 1;

  GB_INLINE void fill(const Affine<Fq2<Curve, Config>>& q, int /*job*/) { q_ = q; }

  template <int Lanes>
  GB_INLINE void miller(Fq12On<Curve, Config, Lanes>& f, const Affine<Fq<Curve, Config>>& p) const {
    MillerFunction<Curve, Config, Lanes>::evaluate(f, p, q_);
  }

 private:
  Affine<Fq2<Curve, Config>> q_;
};

}  // namespace gapsbench
