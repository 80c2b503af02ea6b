// Computes e(C, de) for a received point C and a private key de. These are the first two steps of
// decapsulation, decryption and the key exchange.
#pragma once

#include "gapsbench/operations/sm9/support.hpp"
#include "gapsbench/pairing/final_exp.hpp"
#include "gapsbench/pairing/known_g2.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

template <class Config, bool FixedKey>
struct PrivatePairing {
  using F12 = Fq12<Config>;
  using Key = typename G2<Config>::Entry;
  using InBase = KeyField<typename Key::Bytes, FixedKey>;
  using InItem = KeyField<typename Key::Bytes, !FixedKey>;
  using Table = KnownG2<Curve, Config, FixedKey && Config::miller_lines == MillerLines::on>;

  F12 value;
  Status status;

  // Checks the received point, and runs the Miller loop. `received` is null if the item's
  // ciphertext has an impossible length.
  template <int Lanes>
  GB_INLINE void miller(const typename G1<Config>::Entry::Bytes* received, const InItem& item,
                        const Table* table) {
    typename G1<Config>::Entry c{};
    if (received == nullptr) {
      status = Status::bad_length;
    } else {
      status = G1<Config>::decode_checked(*received, c) ? Status::ok : Status::bad_point;
    }
    if (may_skip<Config, Lanes> && status != Status::ok) return;
    Fq12On<Curve, Config, Lanes> f;
    if constexpr (FixedKey) {
      table->template miller<Lanes>(f, c);
    } else {
      MillerFunction<Curve, Config, Lanes>::evaluate(f, c, Key::decode(item.key));
    }
    value = f.whole();
  }

  template <int Lanes>
  GB_INLINE void final_exp() {
    if (may_skip<Config, Lanes> && status != Status::ok) return;
    Fq12On<Curve, Config, Lanes> f(value);
    FinalExponentiation<Fq12On<Curve, Config, Lanes>>::apply(f);
    value = f.whole();
  }
};

}  // namespace gapsbench::sm9
