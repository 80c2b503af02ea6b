// Evaluates the product of several pairs' Miller functions, in one loop whose squarings they share.
#pragma once

#include "gapsbench/pairing/known_g2.hpp"

namespace gapsbench {

// The pairs (P, Q) of a product. The first `known_count` pairs have stored lines in place of Q, so
// `q` begins with the next pair's. Each P must be in G1, and each Q on the twist and not of order
// two. Either may be infinity.
template <class Curve, class Config>
struct PairList {
  int count, known_count;
  const typename Affine<Fq<Curve, Config>>::Bytes* p;
  const KnownG2<Curve, Config, true>* known;
  const typename Affine<Fq2<Curve, Config>>::Bytes* q;
};

// One pair's Miller value, and whether its Q is in G2. The latter is 1 or 0 in Fq, so that it can
// leave a pack as the value does.
template <class F2>
struct CheckedMillerValue {
  using F = typename F2::Base;

  Fp12<F2> value;
  F q_is_member;

  static CheckedMillerValue of(const Affine<F>& p, const Affine<F2>& q) {
    CheckedMillerValue r;
    FreshLines<F2> lines(p, q);
    MillerFunction<typename F2::Curve, typename F2::Config>::accumulate(r.value, lines);
    r.value.set_one_if(either(p.is_infinity(), q.is_infinity()));
    r.q_is_member = select(either(q.is_infinity(), lines.proves_membership()), F::one(), F{});
    return r;
  }
};

// Threads that run in lockstep, or teams that share a warp, may have lists of different lengths.
// They must all have the same `known_count`.
template <class Curve, class Config, int Lanes = 1>
class MillerProduct {
  using F = Fq<Curve, Config>;
  using F2 = Fq2<Curve, Config>;
  using Part = Fq2On<Curve, Config, Lanes>;
  using F12 = Fq12On<Curve, Config, Lanes>;
  using Pairs = PairList<Curve, Config>;
  using Count = MillerLoopCount<Curve, Config>;
  static constexpr bool normalised = Config::stored_lines == StoredLines::normalised;

 public:
  // This many pairs share one loop. Each takes 17 elements of Fq on the stack, which a GPU reserves
  // for every thread that it can hold.
  static constexpr int group_size = Config::backend == Backend::cuda ? 4 : 16;

  // Sets f to the product, and returns whether every Q of `q` is in G2. If not, f means nothing.
  GB_CALL static bool evaluate(F12& f, const Pairs& pairs) {
    int first = 0;
    bool in_g2 = true;
    if constexpr (Packable<F2>) first = evaluate_in_packs(f, in_g2, pairs);
    if (first == 0) {
      in_g2 = evaluate_group(f, pairs, 0);
      first = group_size;
    }
    GB_ROLLED
    for (; any_in_lockstep<Config>(any_team(first < pairs.count)); first += group_size) {
      F12 factor;
      in_g2 = both(in_g2, evaluate_group(factor, pairs, first));
      f *= factor;
    }
    return in_g2;
  }

 private:
  // The kinds of line. The first three have the values of the loop's digits.
  enum Step : std::int8_t { minus_q = -1, tangent, plus_q, first_last_chord, second_last_chord };

  // The source of one pair's lines.
  class Source {
   public:
    GB_INLINE Source() {}  // NOLINT(modernize-use-equals-default): the union forbids that.

    // A pair past the end of the list has only points at infinity.
    GB_CALL void start(const Pairs& pairs, int index) {
      const bool is_listed = index < pairs.count;
      const auto p = is_listed ? Affine<F>::decode(pairs.p[index]) : Affine<F>{};
      is_known_ = index < pairs.known_count;
      if (is_known_) {
        stored_ = pairs.known[index].lines_at(p);
        q_is_infinity_ = pairs.known[index].is_infinity();
      } else {
        const int own = index - pairs.known_count;
        const auto q = is_listed ? Affine<F2>::decode(pairs.q[own]) : Affine<F2>{};
        fresh_ = FreshLines<F2, Lanes>(p, q);
        q_is_infinity_ = q.is_infinity();
      }
      is_neutral_ = either(p.is_infinity(), q_is_infinity_);
    }

    // The next line, or 1 if the pair has a point at infinity.
    GB_CALL Line<Part> next(Step step) {
      const Line<Part> l = !normalised && is_known_ ? spread(stored_.tangent()) : fresh_line(step);
      return {select(is_neutral_, Part::one(), l.a), select(is_neutral_, Part{}, l.b),
              select(is_neutral_, Part{}, l.c)};
    }

    // The next of a known pair's normalised lines, which need no care for infinity.
    GB_CALL auto next_normalised() { return stored_.tangent(); }
    GB_INLINE bool is_known() const { return is_known_; }

    GB_INLINE bool q_is_member() const {
      return is_known_ || either(q_is_infinity_, fresh_.proves_membership());
    }

   private:
    GB_INLINE static Line<Part> spread(const Line<F2>& l) {
      return {Part(l.a), Part(l.b), Part(l.c)};
    }

    GB_INLINE Line<Part> fresh_line(Step step) {
      if constexpr (is_bn<Curve>) {
        if (step == first_last_chord) return fresh_.template last_chord<1>();
        if (step == second_last_chord) return fresh_.template last_chord<2>();
      }
      return step == tangent ? fresh_.tangent() : fresh_.chord(step);
    }

    union {
      FreshLines<F2, Lanes> fresh_;
      typename KnownG2<Curve, Config, true>::Reader stored_;
    };
    bool is_known_, q_is_infinity_, is_neutral_;
  };

  // Multiplies the first pairs' values into f, for as long as other items fill a pack, and returns
  // their number. Each pair has a loop of its own there, so that lists may differ in length.
  static int evaluate_in_packs(F12& f, bool& in_g2, const Pairs& pairs) {
    f = F12::one();
    int index = 0;
    for (; index < pairs.count; ++index) {
      const auto p = Affine<F>::decode(pairs.p[index]);
      CheckedMillerValue<F2> factor{{}, F::one()};
      if (index < pairs.known_count) {
        if (!pairs.known[index].miller_in_pack(factor.value, p)) break;
      } else {
        const auto q = Affine<F2>::decode(pairs.q[index - pairs.known_count]);
        const auto of_pack = CheckedMillerValue<Packed<F2>>::of;
        if (!computed_in_pack<F2>(PackCost::miller, nullptr, factor, of_pack, p, q)) break;
      }
      f *= factor.value;
      in_g2 = in_g2 && !factor.q_is_member.is_zero();
    }
    return index;
  }

  // The teams of a warp exchange values by shuffles, and so must all take the same path.
  GB_INLINE static bool any_team(bool value) { return Lanes == 1 ? value : any_in_warp(value); }

  // Runs the loop for the group that begins with the pair `first`, and which may be empty.
  GB_CALL static bool evaluate_group(F12& f, const Pairs& pairs, int first) {
    Source sources[group_size];
    int count = 0;
    GB_ROLLED
    for (; count < group_size && any_team(first + count < pairs.count); ++count) {
      sources[count].start(pairs, first + count);
    }

    f = F12::one();
    bool has_begun = false;
    walk_digits<Count, false>([&](int digit) GB_LAMBDA {
      lockstep_barrier<Config>();
      if (has_begun) f.square();
      has_begun = true;
      multiply(f, sources, count, tangent, static_cast<Step>(digit));
    });
    if constexpr (is_bn<Curve>) multiply(f, sources, count, first_last_chord, second_last_chord);

    bool in_g2 = true;
    GB_ROLLED
    for (int i = 0; i < count; ++i) in_g2 = both(in_g2, sources[i].q_is_member());
    return in_g2;
  }

  // Multiplies f by each source's lines of the steps `one` and `other`, or by a single line if
  // these are equal. The lines go in two at a time, which can be cheaper.
  GB_INLINE static void multiply(F12& f, Source* sources, int count, Step one, Step other) {
    const int offset = one == other ? 1 : 0;  // From a line's source to that of its partner.
    int i = 0;
    if constexpr (normalised) {
      GB_ROLLED
      for (; i < count && sources[i].is_known(); ++i) {
        GB_ROLLED
        for (int line = offset; line < 2; ++line)
          Config::miller::multiply(f, sources[i].next_normalised());
      }
    }
    GB_ROLLED
    for (; i + offset < count; i += 1 + offset) {
      const auto line = sources[i].next(one);
      Config::miller::multiply(f, line, sources[i + offset].next(other));
    }
    if (i < count) Config::miller::multiply(f, sources[i].next(one));
  }
};

}  // namespace gapsbench
