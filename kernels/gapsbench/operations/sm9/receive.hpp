// Defines SM9's decapsulation and decryption, with a private key in each item, or with a FixedKey
// for all.
#pragma once

#include "gapsbench/operations/sm9/private_pairing.hpp"
#include "gapsbench/schemes/sm9_encryption.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

// What decapsulation and decryption share: the pairing with the private key, and the KDF's input.
template <class Switches, bool FixedKey>
struct Receive : Scheme {
  using Config = Switches;
  using Point = typename G1<Config>::Entry::Bytes;
  using State = PrivatePairing<Config, FixedKey>;
  using Base = typename State::InBase;
  using Table = std::conditional_t<FixedKey, typename State::Table, None>;
  static constexpr int steps = 3;
  static constexpr Cooperation cooperation(int step) {
    return step < 2 ? Cooperation::teams : Cooperation::none;
  }

  struct alignas(16) Output {
    Status status;
    u32 length;
  };

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(State::Key::decode(base.key), job);
  }

  template <class Op, int Lanes>
  GB_INLINE static void pair_with(const Point* c, const Item<Op, Lanes>& item) {
    item.state.template miller<Lanes>(c, item.in,
                                      static_cast<const typename State::Table*>(item.launch.table));
  }

  GB_INLINE static void start(Kdf& kdf, const Point& c, const State& state, ByteSpan id) {
    KemSecret<G1<Config>, Gt<Config>>{c, state.value.encode()}.start(kdf, id);
  }
};

template <class Config, bool FixedKey>
struct Decapsulate : Receive<Config, FixedKey> {
  using Parent = Receive<Config, FixedKey>;

  struct Input : Parent::State::InItem {
    typename Parent::Point ciphertext;
    u32 key_bytes;
    u32 length[1];  // id
  };

  static u32 variable_output_bytes(const Input& in) { return in.key_bytes; }

  template <int Lanes>
  GB_INLINE static void step(Index<0> /*miller*/, const Item<Decapsulate, Lanes>& item) {
    Parent::pair_with(&item.in.ciphertext, item);
  }

  template <int Lanes>
  GB_INLINE static void step(Index<1> /*final_exp*/, const Item<Decapsulate, Lanes>& item) {
    item.state.template final_exp<Lanes>();
  }

  GB_INLINE static void step(Index<2> /*derive*/, const Item<Decapsulate>& item) {
    item.out.status = item.state.status;
    if (item.state.status != Status::ok) return;
    Kdf kdf;
    Parent::start(kdf, item.in.ciphertext, item.state, item.variable_input(0));
    if (kdf.read(item.variable_output(), item.in.key_bytes)) {
      item.out.length = item.in.key_bytes;
    } else {
      item.out.status = Status::zero_key;
    }
  }
};

template <class Config, bool FixedKey>
struct Decrypt : Receive<Config, FixedKey> {
  using Parent = Receive<Config, FixedKey>;

  struct alignas(16) Input : Parent::State::InItem {
    Cipher cipher;
    u32 length[2];  // ciphertext, id. The ciphertext is first, so that it is aligned.
  };

  GB_INLINE static u32 variable_output_bytes(const Input& in) {
    return in.length[0] < Envelope::head_bytes ? 0 : in.length[0] - Envelope::head_bytes;
  }

  template <int Lanes>
  GB_INLINE static void step(Index<0> /*miller*/, const Item<Decrypt, Lanes>& item) {
    const Input& in = item.in;
    const bool fits = in.length[0] >= Envelope::head_bytes &&
                      Envelope::can_have_size(in.cipher, variable_output_bytes(in));
    Parent::pair_with(fits ? &head(item).c1 : nullptr, item);
  }

  template <int Lanes>
  GB_INLINE static void step(Index<1> /*final_exp*/, const Item<Decrypt, Lanes>& item) {
    item.state.template final_exp<Lanes>();
  }

  GB_INLINE static void step(Index<2> /*open*/, const Item<Decrypt>& item) {
    item.out.status = item.state.status;
    if (item.state.status != Status::ok) return;
    Kdf kdf;
    Parent::start(kdf, head(item).c1, item.state, item.variable_input(1));
    item.out.status = Envelope::open<SboxFor<Config>>(
        kdf, item.in.cipher, item.variable_input(0).subspan(Envelope::head_bytes),
        head(item).c3.decode(), item.variable_output(), item.out.length);
  }

 private:
  template <int Lanes>
  GB_INLINE static const auto& head(const Item<Decrypt, Lanes>& item) {
    return *reinterpret_cast<const Envelope::Head<typename Parent::Point>*>(
        item.variable_input(0).data);
  }
};

}  // namespace gapsbench::sm9
