// Defines the value of a Miller loop's line at P, and the sparse products with it (GAPS, Algorithm
// 2).
#pragma once

#include "gapsbench/tower/fp12_team.hpp"

namespace gapsbench {

// The element a + b w^degree + c w^3 of Fq12, whose other three coefficients are zero. Factors that
// lie in a subfield are dropped, since the final exponentiation sends them to 1.
template <class F2>
struct Line {
  static constexpr bool on_m_twist = F2::Curve::twist == Twist::m;
  static constexpr int degree = on_m_twist ? 2 : 1;

  F2 a, b, c;

  // Arranges a line's constant term, and its terms that have P's x and P's y as a factor.
  GB_INLINE static Line of(const F2& constant, const F2& x_term, const F2& y_term) {
    return {on_m_twist ? constant : y_term, x_term, on_m_twist ? y_term : constant};
  }

  GB_INLINE const F2& constant() const { return on_m_twist ? a : c; }
  GB_INLINE const F2& y_term() const { return on_m_twist ? c : a; }

  GB_INLINE Fp12<F2> dense() const {
    Fp12<F2> f{{a, {}, {}}, {{}, c, {}}};
    f.template coefficient<degree>() = b;
    return f;
  }
};

// A line that has been divided by its term with P's y, so that this coefficient is 1.
template <class F2>
struct NormalisedLine : Line<F2> {};

// Multiplies f by l with 13 Fq2 products, where a dense product takes 18.
template <class F2>
GB_CALL void multiply_sparse(Fp12<F2>& f, const Line<F2>& l) {
  if constexpr (Line<F2>::on_m_twist) {  // l is (a + b v) + (c v) w.
    const Fp6<F2> v1{(f.c1.c2 * l.c).times_xi(), f.c1.c0 * l.c, f.c1.c1 * l.c};
    f.c1 = (f.c0 + f.c1).times_sparse(l.a, l.b + l.c) - v1;
    const Fp6<F2> v0 = f.c0.times_sparse(l.a, l.b);
    f.c0 = v0.plus_v(v1);
    f.c1 = f.c1 - v0;
  } else {  // l is a + (b + c v) w.
    const Fp6<F2> v1 = f.c1.times_sparse(l.b, l.c);
    f.c1 = (f.c0 + f.c1).times_sparse(l.a + l.b, l.c) - v1;
    const Fp6<F2> v0{f.c0.c0 * l.a, f.c0.c1 * l.a, f.c0.c2 * l.a};
    f.c0 = v0.plus_v(v1);
    f.c1 = f.c1 - v0;
  }
}

// Takes the same products, but reduces only the six coefficients of the result.
template <class F2>
GB_CALL void multiply_sparse_lazily(Fp12<F2>& f, const Line<F2>& l) {
  using Sum = Fp2Sum<F2>;
  struct Wide {
    Sum c0, c1, c2;
  };
  // Returns x (y0 + y1 v).
  const auto times_sparse = [](const Fp6<F2>& x, const F2& y0, const F2& y1) GB_LAMBDA {
    const Sum v0 = Sum::product(x.c0, y0);
    const Sum v1 = Sum::product(x.c1, y1);
    const Sum all = Sum::product(F2::sum_as_factor(x.c0, x.c1), F2::sum_as_factor(y0, y1));
    return Wide{v0.plus_xi(Sum::product(x.c2, y1)), all - v0 - v1, Sum::product(x.c2, y0) + v1};
  };
  const auto finish = [&](const Wide& v0, const Wide& v1, const Wide& all) GB_LAMBDA {
    f.c0.c0 = v0.c0.plus_xi(v1.c2).reduce();
    f.c0.c1 = (v0.c1 + v1.c0).reduce();
    f.c0.c2 = (v0.c2 + v1.c1).reduce();
    f.c1.c0 = (all.c0 - v0.c0 - v1.c0).reduce();
    f.c1.c1 = (all.c1 - v0.c1 - v1.c1).reduce();
    f.c1.c2 = (all.c2 - v0.c2 - v1.c2).reduce();
  };
  if constexpr (Line<F2>::on_m_twist) {
    finish(times_sparse(f.c0, l.a, l.b),
           {Sum::product(f.c1.c2.times_xi(), l.c), Sum::product(f.c1.c0, l.c),
            Sum::product(f.c1.c1, l.c)},
           times_sparse(f.c0 + f.c1, l.a, l.b + l.c));
  } else {
    finish({Sum::product(f.c0.c0, l.a), Sum::product(f.c0.c1, l.a), Sum::product(f.c0.c2, l.a)},
           times_sparse(f.c1, l.b, l.c), times_sparse(f.c0 + f.c1, l.a + l.b, l.c));
  }
}

// Returns a x + b y + c z, which is reduced only once.
template <class F2>
GB_CALL F2 sum_of_three(const F2& a, const F2& b, const F2& c, const F2& x, const F2& y,
                        const F2& z) {
  return Fp2Sum<F2>::dot({a, b, c}, {x, y, z}).reduce();
}

// Replaces each coefficient of w^K by product(Index<K>), which may read those of w^K and of the
// three powers below it, counted modulo 6.
template <class F2, class Product>
GB_INLINE void update_coefficients(Fp12<F2>& f, const Product& product) {
  const F2 w0 = product(Index<0>{});
  const F2 w1 = product(Index<1>{});
  const F2 w2 = product(Index<2>{});
  f.c1.c2 = product(Index<5>{});
  f.c0.c2 = product(Index<4>{});
  f.c1.c1 = product(Index<3>{});
  f.c0.c0 = w0;
  f.c1.c0 = w1;
  f.c0.c1 = w2;
}

// Multiplies f by l by the schoolbook method. That takes five more products than multiply_sparse,
// but they cost less than the reductions and additions that they spare.
template <class F2>
GB_CALL void multiply_by_sums(Fp12<F2>& f, const Line<F2>& l) {
  constexpr int degree = Line<F2>::degree;
  const F2 xi_b = l.b.times_xi();
  const F2 xi_c = l.c.times_xi();
  // A term that passes w^5 wraps around, times xi.
  update_coefficients(f, [&]<int K>(Index<K> /*power*/) GB_LAMBDA {
    return sum_of_three(l.a, K < degree ? xi_b : l.b, K < 3 ? xi_c : l.c,
                        f.template coefficient<K>(), f.template coefficient<(K + 6 - degree) % 6>(),
                        f.template coefficient<(K + 3) % 6>());
  });
}

// Returns a x + b y + z, which is reduced only once.
template <class F2>
GB_CALL F2 sum_of_two(const F2& a, const F2& b, const F2& x, const F2& y, const F2& z) {
  return (Fp2Sum<F2>::dot({a, b}, {x, y}) + z).reduce();
}

// Does the same for a normalised line, whose coefficient of 1 spares a third of the products.
template <class F2>
GB_CALL void multiply_by_sums(Fp12<F2>& f, const NormalisedLine<F2>& l) {
  constexpr bool on_m_twist = Line<F2>::on_m_twist;
  const F2 xi_b = l.b.times_xi();
  const F2 xi_c = l.c.times_xi();
  update_coefficients(f, [&]<int K>(Index<K> /*power*/) GB_LAMBDA {
    const F2& b = K < Line<F2>::degree ? xi_b : l.b;
    const F2& for_a = f.template coefficient<K>();
    const F2& for_b = f.template coefficient<(K + 6 - Line<F2>::degree) % 6>();
    const F2& for_c = f.template coefficient<(K + 3) % 6>();
    if constexpr (!on_m_twist) {
      return sum_of_two(b, K < 3 ? xi_c : l.c, for_b, for_c, for_a);
    } else if constexpr (K < 3) {
      return sum_of_two(l.a, b, for_a, for_b, for_c.times_xi());
    } else {
      return sum_of_two(l.a, b, for_a, for_b, for_c);
    }
  });
}

template <class Part, class F2>
GB_INLINE void multiply_by_sums(Fp12Team<Part>& f, const Line<F2>& l) {
  f.template multiply_sparse<Line<F2>::degree>({Part(l.a), Part(l.b), Part(l.c)});
}

// Multiplies two lines with 6 Fq2 products.
template <class F2>
GB_CALL Fp12<F2> multiply_lines(const Line<F2>& l, const Line<F2>& m) {
  const F2 aa = l.a * m.a;
  const F2 bb = l.b * m.b;
  const F2 cc = l.c * m.c;
  const F2 w0 = aa.plus_xi(cc);
  const F2 ab = (l.a + l.b) * (m.a + m.b) - aa - bb;
  const F2 ac = (l.a + l.c) * (m.a + m.c) - aa - cc;
  const F2 bc = (l.b + l.c) * (m.b + m.c) - bb - cc;
  if constexpr (Line<F2>::on_m_twist) {
    return {{w0, ab, bb}, {{}, ac, bc}};
  } else {
    return {{w0, bb, bc}, {ab, ac, {}}};
  }
}

// A value of the switch `miller` or `sparse_mul` multiplies f in place by one line, or by two.
template <class Policy, class F12, class F2>
concept LineProductPolicy = requires(F12 f, Line<F2> l) {
  Policy::multiply(f, l);
  Policy::multiply(f, l, l);
};

struct SparseMul::karatsuba {
  template <class F2>
  GB_INLINE static void multiply(Fp12<F2>& f, const Line<F2>& l) {
    multiply_sparse(f, l);
  }

  template <class F2>
  GB_INLINE static void multiply(Fp12<F2>& f, const Line<F2>& l, const Line<F2>& m) {
    f *= multiply_lines(l, m);
  }
};

struct SparseMul::lazy {
  template <class F2, class... Lines>
  GB_INLINE static void multiply(Fp12<F2>& f, const Lines&... lines) {
    (multiply_sparse_lazily(f, lines), ...);
  }
};

struct SparseMul::sums {
  template <class F12, class... Lines>
  GB_INLINE static void multiply(F12& f, const Lines&... lines) {
    (multiply_by_sums(f, lines), ...);
  }
};

struct Miller::dense {
  template <class F12, class... Lines>
  GB_INLINE static void multiply(F12& f, const Lines&... lines) {
    ((f *= F12(lines.dense())), ...);
  }
};

// One lane multiplies as `sparse_mul` says, and a team always by sums.
struct Miller::sparse {
  template <class F2, class... Lines>
  GB_INLINE static void multiply(Fp12<F2>& f, const Lines&... lines) {
    GB_POLICY(LineProductPolicy, typename F2::Config::sparse_mul, Fp12<F2>, F2);
    F2::Config::sparse_mul::multiply(f, lines...);
  }

  template <class F2, class... Lines>
  GB_INLINE static void multiply(Fp12Team<F2>& f, const Lines&... lines) {
    SparseMul::sums::multiply(f, lines...);
  }
};

}  // namespace gapsbench
