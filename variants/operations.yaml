# Every operation. A family's operations are compiled together, into a unit. The unit's source file is
# generated from their entries here, by gapsbench/build/family_source.py.
#
#   family          the group of operations that share a unit and read the same switches
#   per_curve       the entry declares an operation for each curve of curves.yaml. SM9's has the
#                   entry's name, and another curve's is CURVE.NAME. Its value types whose names
#                   begin with scalar, fq, g1, g2 or gt likewise become CURVE_TYPE. A unit holds the
#                   family's operations on one curve.
#   curve           the pairing curve of a scheme that has only one
#   input, output   the fields, each with its value type (gapsbench/inputs/value_types.py).
#                   gapsbench/inputs/record_layout.py says how they lie in the C++ structs.
#   table           the fields that all items share, and from which tables are built beforehand.
#                   The C++ calls these fields the Base.
#   defaults        values for the fields that a case may leave out. A table's group element defaults
#                   to the generator.
#   workloads       the settings of gapsbench/inputs/workload.py that change the operation's work
#   protocol        the round trip of gapsbench/inputs/protocols.py that makes the operation's inputs
#                   and checks its outputs
#   chain           for an operation that is too short for a launch: it is timed as a chain of this
#                   many links, each of which feeds its result to the next one's first field. The
#                   chain's result must differ from its input.
#   canonical       variants may differ in the output, but not after this operation is applied to it
#   plain_twin      no identity covers the operation, so its unit also has NAME/plain, the type's
#                   PlainTwin, against which every output is checked
#   library         only this library of baselines/ has the operation
#   secret          the fields that may hold a key, a nonce or a plaintext. The library runs an
#                   operation that has any with the preset `hardened`, unless it is told otherwise.
#   internal        the harness uses the operation, and does not offer it to users
#
#   type            the C++ type that implements the operation. `Config` holds the variant's switches.
#   headers         the headers that the type needs, beyond those of the family's earlier operations
#   workload_types  the types for the workloads that change the operation's records
#   copies_only     on a GPU no kernel runs, and only the copies to the card and back are timed

fq.add: {family: field, per_curve: true,
  input: {a: fq, b: fq}, output: {c: fq}, chain: 4096,
  type: "Chain<Config, Sum<Fq<Curve, Config>>, 2>",
  headers: [gapsbench/operations/chains.hpp]}
fq.mul: {family: field, per_curve: true,
  input: {a: fq, b: fq}, output: {c: fq}, chain: 1024,
  type: "Chain<Config, Product<Fq<Curve, Config>>, 2>"}
fq.sqr: {family: field, per_curve: true,
  input: {a: fq}, output: {c: fq}, chain: 1024,
  type: "Chain<Config, Product<Fq<Curve, Config>>, 1>"}

fq2.add: {family: tower, per_curve: true,
  input: {a: fq2, b: fq2}, output: {c: fq2}, chain: 2048,
  type: "Chain<Config, Sum<Fq2<Curve, Config>>, 2>",
  headers: [gapsbench/operations/chains.hpp]}
fq2.mul: {family: tower, per_curve: true,
  input: {a: fq2, b: fq2}, output: {c: fq2}, chain: 512,
  type: "Chain<Config, Product<Fq2<Curve, Config>>, 2>"}
fq2.sqr: {family: tower, per_curve: true,
  input: {a: fq2}, output: {c: fq2}, chain: 512,
  type: "Chain<Config, Product<Fq2<Curve, Config>>, 1>"}
fq6.add: {family: tower, per_curve: true,
  input: {a: fq6, b: fq6}, output: {c: fq6}, chain: 2048,
  type: "Chain<Config, Sum<Fq6<Curve, Config>>, 2>"}
fq6.mul: {family: tower, per_curve: true,
  input: {a: fq6, b: fq6}, output: {c: fq6}, chain: 128,
  type: "Chain<Config, Product<Fq6<Curve, Config>>, 2>"}
fq6.sqr: {family: tower, per_curve: true,
  input: {a: fq6}, output: {c: fq6}, chain: 128,
  type: "Chain<Config, Product<Fq6<Curve, Config>>, 1>"}
fq12.add: {family: tower, per_curve: true,
  input: {a: fq12, b: fq12}, output: {c: fq12}, chain: 2048,
  type: "Chain<Config, Sum<Fq12<Curve, Config>>, 2>"}
fq12.mul: {family: tower, per_curve: true,
  input: {a: fq12, b: fq12}, output: {c: fq12}, chain: 64,
  type: "Chain<Config, Product<Fq12<Curve, Config>>, 2>"}
fq12.sqr: {family: tower, per_curve: true,
  input: {a: fq12}, output: {c: fq12}, chain: 64,
  type: "Chain<Config, Product<Fq12<Curve, Config>>, 1>"}

g1.add: {family: point, per_curve: true,
  input: {a: g1, b: g1}, output: {point: g1}, chain: 1024,
  type: "Chain<Config, PointLink<G1<Curve, Config>>, 2>",
  headers: [gapsbench/operations/chains.hpp]}
g1.dbl: {family: point, per_curve: true,
  input: {point: g1}, output: {point: g1}, chain: 1024,
  type: "Chain<Config, PointLink<G1<Curve, Config>>, 1>"}
g2.add: {family: point, per_curve: true,
  input: {a: g2, b: g2}, output: {point: g2}, chain: 512,
  type: "Chain<Config, PointLink<G2<Curve, Config>>, 2>"}
g2.dbl: {family: point, per_curve: true,
  input: {point: g2}, output: {point: g2}, chain: 512,
  type: "Chain<Config, PointLink<G2<Curve, Config>>, 1>"}

g1.mul: {family: g1, per_curve: true,
  input: {point: g1, scalar: scalar}, output: {point: g1},
  secret: [point, scalar],
  type: "VariableMul<G1<Curve, Config>>",
  headers: [gapsbench/operations/variable_mul.hpp]}
g2.mul: {family: g2, per_curve: true,
  input: {point: g2, scalar: scalar}, output: {point: g2},
  secret: [point, scalar],
  type: "VariableMul<G2<Curve, Config>>",
  headers: [gapsbench/operations/variable_mul.hpp]}
gt.exp: {family: gt, per_curve: true,
  input: {base: gt, scalar: scalar}, output: {value: gt},
  secret: [base, scalar],
  type: "VariableMul<Gt<Curve, Config>>",
  headers: [gapsbench/operations/variable_mul.hpp]}

g1.mul_fixed: {family: g1_fixed, per_curve: true,
  table: {point: g1}, input: {scalar: scalar}, output: {point: g1},
  secret: [scalar],
  type: "FixedMul<G1<Curve, Config>>",
  headers: [gapsbench/operations/fixed_mul.hpp]}
g2.mul_fixed: {family: g2_fixed, per_curve: true,
  table: {point: g2}, input: {scalar: scalar}, output: {point: g2},
  secret: [scalar],
  type: "FixedMul<G2<Curve, Config>>",
  headers: [gapsbench/operations/fixed_mul.hpp]}
gt.exp_fixed: {family: gt_fixed, per_curve: true,
  table: {base: gt}, input: {scalar: scalar}, output: {value: gt},
  secret: [scalar],
  type: "FixedMul<Gt<Curve, Config>>",
  headers: [gapsbench/operations/fixed_mul.hpp]}

miller: {family: pairing, per_curve: true,
  input: {g1: g1, g2: g2}, output: {value: fq12}, canonical: final_exp,
  type: "Pairing<Curve, Config, false>", headers: [gapsbench/operations/pairing.hpp]}
final_exp: {family: pairing, per_curve: true,
  input: {value: fq12_unit}, output: {value: gt},
  type: "FinalExpAlone<Curve, Config, true>"}
hard_part: {family: pairing, per_curve: true,
  input: {value: gt}, output: {value: gt},
  type: "FinalExpAlone<Curve, Config, false>"}
pairing: {family: pairing, per_curve: true,
  input: {g1: g1, g2: g2}, output: {value: gt},
  type: "Pairing<Curve, Config, true>"}

miller_fixed: {family: pairing_fixed, per_curve: true,
  table: {g2: g2}, input: {g1: g1}, output: {value: fq12},
  canonical: final_exp, type: "FixedPairing<Curve, Config, false>",
  headers: [gapsbench/operations/pairing.hpp]}
pairing_fixed: {family: pairing_fixed, per_curve: true,
  table: {g2: g2}, input: {g1: g1}, output: {value: gt},
  type: "FixedPairing<Curve, Config, true>"}

g1.is_member: {family: membership, per_curve: true,
  input: {point: g1_untrusted}, output: {valid: verdict}, protocol: membership,
  type: "Membership<G1<Curve, Config>>", headers: [gapsbench/operations/membership.hpp]}
g2.is_member: {family: membership, per_curve: true,
  input: {point: g2_untrusted}, output: {valid: verdict}, protocol: membership,
  type: "Membership<G2<Curve, Config>>"}
gt.is_member: {family: membership, per_curve: true,
  input: {value: gt_untrusted}, output: {valid: verdict}, protocol: membership,
  type: "Membership<Gt<Curve, Config>>"}

pairing_check: {family: pairing_check, per_curve: true,
  input: {g1: g1_list, g2: g2_list}, output: {valid: verdict},
  workloads: [pairs], protocol: pairing_check,
  type: "PairingCheck<Curve, Config, false>", headers: [gapsbench/operations/pairing_check.hpp]}
pairing_check_fixed: {family: pairing_check, per_curve: true,
  table: {fixed_g2: g2_shared_list}, input: {g1: g1_list, g2: g2_list}, output: {valid: verdict},
  defaults: {g2: ""}, workloads: [pairs, fixed_pairs], protocol: pairing_check,
  type: "PairingCheck<Curve, Config, true>"}

sm3.hash:
  family: hash
  input: {message: message}
  output: {digest: hash}
  workloads: [message_bytes]
  type: "Sm3Hash<Config>"
  headers: [gapsbench/operations/symmetric/sm3.hpp]

# An item is one block. CTR decrypts as it encrypts.
sm4.ecb: &ecb
  family: sm4
  table: {key: block}
  input: {data: blocks}
  output: {data: blocks}
  secret: [key, data]
  workloads: [key_per_block]
  type: "sm4::OneKey<Config, sm4::Mode::encrypt>"
  headers: [gapsbench/operations/symmetric/sm4.hpp]
  workload_types: {key_per_block: "sm4::KeyPerBlock<Config, sm4::Mode::encrypt>"}

sm4.ecb_decrypt:
  <<: *ecb
  type: "sm4::OneKey<Config, sm4::Mode::decrypt>"
  workload_types: {key_per_block: "sm4::KeyPerBlock<Config, sm4::Mode::decrypt>"}

sm4.ctr:
  family: sm4
  table: {key: block, counter: block}
  input: {data: stream}
  output: {data: stream}
  secret: [key, data]
  type: "sm4::OneKey<Config, sm4::Mode::counter>"

sm9.sign_setup:
  family: g2_keys
  curve: sm9
  input: {master_key: nonce}
  output: {master_key: secret, master_public: g2_key}
  secret: [master_key]
  type: "sm9::Setup<sm9::G2<Config>>"
  headers: [gapsbench/operations/sm9/keys.hpp]

sm9.sign_keygen:
  family: g1_keys
  curve: sm9
  table: {master_key: secret, hid: hid}
  input: {id: identity}
  output: {key: g1_user_key}
  secret: [master_key]
  defaults: {hid: "01"}
  workloads: [id_bytes]
  type: "sm9::KeyGeneration<sm9::G1<Config>>"
  headers: [gapsbench/operations/sm9/keys.hpp]

sm9.sign:
  family: sign
  curve: sm9
  table: {master_public: g2_key, g: derived_g}
  input: {key: g1_user_key, message: message, nonce: nonce}
  output: {h: hash, s: point_received}
  secret: [key, nonce]
  workloads: [fixed_key, message_bytes]
  protocol: signature
  type: "sm9::Sign<Config, false>"
  headers: [gapsbench/operations/sm9/sign.hpp]
  workload_types: {fixed_key: "sm9::Sign<Config, true>"}

sm9.verify:
  family: verify
  curve: sm9
  table: {master_public: g2_key, g: derived_g, hid: hid}
  input: {id: identity, message: message, h: hash, s: point_received}
  output: {valid: verdict}
  defaults: {hid: "01"}
  workloads: [hit_rate, id_bytes, message_bytes]
  protocol: signature
  type: "sm9::Verify<Config>"
  headers: [gapsbench/operations/sm9/verify.hpp]

sm9.enc_setup:
  family: g1_keys
  curve: sm9
  input: {master_key: nonce}
  output: {master_key: secret, master_public: g1_key}
  secret: [master_key]
  type: "sm9::Setup<sm9::G1<Config>>"

sm9.enc_keygen:
  family: g2_keys
  curve: sm9
  table: {master_key: secret, hid: hid}
  input: {id: identity}
  output: {key: g2_user_key}
  secret: [master_key]
  defaults: {hid: "03"}
  workloads: [id_bytes]
  type: "sm9::KeyGeneration<sm9::G2<Config>>"

sm9.encap:
  family: send
  curve: sm9
  table: {master_public: g1_key, g: derived_g, hid: hid}
  input: {id: identity, nonce: nonce, key_bytes: length}
  output: {key: message, ciphertext: point_received}
  secret: [nonce]
  defaults: {hid: "03"}
  workloads: [hit_rate, id_bytes, key_bytes]
  protocol: encapsulation
  type: "sm9::Send<Config, sm9::Encapsulation>"
  headers: [gapsbench/operations/sm9/send.hpp]

sm9.decap:
  family: receive
  curve: sm9
  input: {key: g2_user_key, id: identity, ciphertext: point_received, key_bytes: length}
  output: {key: message}
  secret: [key]
  workloads: [fixed_key, id_bytes, key_bytes]
  protocol: encapsulation
  type: "sm9::Decapsulate<Config, false>"
  headers: [gapsbench/operations/sm9/receive.hpp]
  workload_types: {fixed_key: "sm9::Decapsulate<Config, true>"}

sm9.encrypt:
  family: send
  curve: sm9
  table: {master_public: g1_key, g: derived_g, hid: hid}
  input: {id: identity, nonce: nonce, message: message, cipher: cipher}
  output: {ciphertext: ciphertext}
  secret: [nonce, message]
  defaults: {hid: "03", cipher: stream}
  workloads: [hit_rate, id_bytes, message_bytes, cipher]
  protocol: encryption
  type: "sm9::Send<Config, sm9::Encryption>"

sm9.decrypt:
  family: receive
  curve: sm9
  input: {key: g2_user_key, ciphertext: ciphertext, id: identity, cipher: cipher}
  output: {message: message}
  secret: [key]
  defaults: {cipher: stream}
  workloads: [fixed_key, id_bytes, message_bytes, cipher]
  protocol: encryption
  type: "sm9::Decrypt<Config, false>"
  workload_types: {fixed_key: "sm9::Decrypt<Config, true>"}

sm9.exch_keygen:
  family: g2_keys
  curve: sm9
  table: {master_key: secret, hid: hid}
  input: {id: identity}
  output: {key: g2_user_key}
  secret: [master_key]
  defaults: {hid: "02"}
  workloads: [id_bytes]
  type: "sm9::KeyGeneration<sm9::G2<Config>>"

sm9.exch_message:
  family: send
  curve: sm9
  table: {master_public: g1_key, hid: hid}
  input: {peer_id: identity, nonce: nonce}
  output: {nonce: secret, point: point_received}
  secret: [nonce]
  defaults: {hid: "02"}
  workloads: [hit_rate, id_bytes]
  protocol: exchange
  type: "sm9::ExchangeMessage<Config>"

sm9.exch_key:
  family: exchange
  curve: sm9
  table: {master_public: g1_key, g: derived_g}
  input: {role: role, key: g2_user_key, id: identity, nonce: secret, point: g1_key,
          peer_id: identity, peer_point: point_received, peer_confirmation: confirmation,
          key_bytes: length}
  output: {key: message, confirmation: hash, peer_confirmation: hash}
  secret: [key, nonce]
  workloads: [fixed_key, id_bytes, key_bytes]
  protocol: exchange
  type: "sm9::ExchangeKey<Config, false>"
  headers: [gapsbench/operations/sm9/exchange.hpp]
  workload_types: {fixed_key: "sm9::ExchangeKey<Config, true>"}

sm2.fq_mul: {family: ec_field, input: {a: sm2_fq, b: sm2_fq}, output: {c: sm2_fq}, chain: 1024,
  type: "FieldProduct<Fp<sm2::Q, Config>>",
  headers: [gapsbench/field/sm2.hpp, gapsbench/operations/ec/field.hpp]}
sm2.mul: {family: ec_mul, input: {point: sm2_point, scalar: sm2_scalar}, output: {point: sm2_point},
  secret: [point, scalar],
  type: "UnknownPointMul<sm2::Curve<Config>>",
  headers: [gapsbench/curve/sm2.hpp, gapsbench/operations/ec/mul.hpp]}
sm2.mul_fixed: {family: ec_fixed, table: {point: sm2_point}, input: {scalar: sm2_scalar},
  output: {point: sm2_point}, secret: [scalar],
  type: "FixedPointMul<sm2::Curve<Config>>",
  headers: [gapsbench/curve/sm2.hpp, gapsbench/operations/ec/mul.hpp]}

p256.fq_mul: {family: ec_field, input: {a: p256_fq, b: p256_fq}, output: {c: p256_fq}, chain: 1024,
  type: "FieldProduct<Fp<p256::Q, Config>>", headers: [gapsbench/field/p256.hpp]}
p256.mul: {family: ec_mul, input: {point: p256_point, scalar: p256_scalar},
  output: {point: p256_point}, secret: [point, scalar],
  type: "UnknownPointMul<p256::Curve<Config>>",
  headers: [gapsbench/curve/p256.hpp]}
p256.mul_fixed: {family: ec_fixed, table: {point: p256_point}, input: {scalar: p256_scalar},
  output: {point: p256_point}, secret: [scalar],
  type: "FixedPointMul<p256::Curve<Config>>",
  headers: [gapsbench/curve/p256.hpp]}

sm2.sign:
  family: ec_sign
  input: {key: sm2_signing_key, public: sm2_public, id: sm2_identity, message: message, nonce: nonce}
  output: {r: hash, s: hash}
  secret: [key, nonce]
  defaults: {id: "31323334353637383132333435363738"}
  workloads: [prepared_nonces, id_bytes, message_bytes]
  protocol: sm2
  type: "EcSign<Sm2Signature<sm2::Curve<Config>>>"
  headers: [gapsbench/curve/sm2.hpp, gapsbench/operations/ec/sign.hpp, units/own_nonces.hpp]

sm2.verify:
  family: ec_verify
  input: {public: sm2_received, id: sm2_identity, message: message, r: hash, s: hash}
  output: {valid: verdict}
  defaults: {id: "31323334353637383132333435363738"}
  workloads: [id_bytes, message_bytes]
  protocol: sm2
  type: "EcVerify<Sm2Signature<sm2::Curve<Config>>>"
  headers: [gapsbench/curve/sm2.hpp, gapsbench/operations/ec/verify.hpp]

ecdsa_sm2.sign:
  family: ec_sign
  input: {key: sm2_secret, digest: digest, nonce: nonce}
  output: {r: hash, s: hash}
  secret: [key, nonce]
  workloads: [prepared_nonces]
  protocol: ecdsa_sm2
  type: "EcSign<Ecdsa<sm2::Curve<Config>>>"

ecdsa_sm2.verify:
  family: ec_verify
  input: {public: sm2_received, digest: digest, r: hash, s: hash}
  output: {valid: verdict}
  protocol: ecdsa_sm2
  type: "EcVerify<Ecdsa<sm2::Curve<Config>>>"

ecdsa_p256.sign:
  family: ec_sign
  input: {key: p256_secret, digest: digest, nonce: nonce}
  output: {r: hash, s: hash}
  secret: [key, nonce]
  workloads: [prepared_nonces]
  protocol: ecdsa_p256
  type: "EcSign<Ecdsa<p256::Curve<Config>>>"
  headers: [gapsbench/curve/p256.hpp]

ecdsa_p256.verify:
  family: ec_verify
  input: {public: p256_received, digest: digest, r: hash, s: hash}
  output: {valid: verdict}
  protocol: ecdsa_p256
  type: "EcVerify<Ecdsa<p256::Curve<Config>>>"
  headers: [gapsbench/curve/p256.hpp]

# A link is 512 machine instructions.
issue.dfma: &issue {family: issue, input: {a: words, b: words}, output: {c: words}, chain: 2048,
  plain_twin: true, type: "Chain<Config, Streams<Dfma>, 2>",
  headers: [units/issue_rates.hpp]}
issue.dadd: {<<: *issue, type: "Chain<Config, Streams<Dadd>, 2>"}
issue.imad: {<<: *issue, type: "Chain<Config, Streams<Imad>, 2>"}
issue.iadd3: {<<: *issue, type: "Chain<Config, Streams<Iadd3>, 2>"}
issue.dfma_dependent: {<<: *issue, type: "Chain<Config, Streams<DoubleStream<true, true>>, 2>"}
issue.dadd_dependent: {<<: *issue, type: "Chain<Config, Streams<DoubleStream<false, true>>, 2>"}
issue.imad_dependent: {<<: *issue, type: "Chain<Config, Streams<MultiplyStream<true>>, 2>"}
issue.iadd3_dependent: {<<: *issue, type: "Chain<Config, Streams<AddStream<true>>, 2>"}
issue.dfma_dadd: {<<: *issue, type: "Chain<Config, Streams<Dfma, Dadd>, 2>"}
issue.dfma_imad: {<<: *issue, type: "Chain<Config, Streams<Dfma, Imad>, 2>"}
issue.dadd_imad: {<<: *issue, type: "Chain<Config, Streams<Dadd, Imad>, 2>"}
issue.dfma_iadd3: {<<: *issue, type: "Chain<Config, Streams<Dfma, Iadd3>, 2>"}
issue.dadd_iadd3: {<<: *issue, type: "Chain<Config, Streams<Dadd, Iadd3>, 2>"}
issue.imad_iadd3: {<<: *issue, type: "Chain<Config, Streams<Imad, Iadd3>, 2>"}

bn254_nogami.pairing: &nogami
  family: bn254_nogami
  library: mcl
  input: {g1: bn254_nogami_g1, g2: bn254_nogami_g2}
  output: {value: bn254_nogami_gt}
bn254_nogami.g1.mul: {<<: *nogami, input: {point: bn254_nogami_g1, scalar: scalar},
                      output: {point: bn254_nogami_g1}}
bn254_nogami.g2.mul: {<<: *nogami, input: {point: bn254_nogami_g2, scalar: scalar},
                      output: {point: bn254_nogami_g2}}
bn254_nogami.gt.exp: {<<: *nogami, input: {base: bn254_nogami_gt, scalar: scalar}}
bn254_nogami.g1.mul_fixed: {<<: *nogami, table: {point: bn254_nogami_g1}, input: {scalar: scalar},
                            output: {point: bn254_nogami_g1}}
bn254_nogami.g2.mul_fixed: {<<: *nogami, table: {point: bn254_nogami_g2}, input: {scalar: scalar},
                            output: {point: bn254_nogami_g2}}
bn254_nogami.gt.exp_fixed: {<<: *nogami, table: {base: bn254_nogami_gt}, input: {scalar: scalar}}

hash_drbg:
  family: hash
  input: {entropy: message, nonce: message, personalization: message, entropy_reseed: message,
          additional_reseed: message, additional_1: message, additional_2: message}
  output: {returned_bits: drbg_bits}
  internal: true
  type: "DrbgTestVector<Config>"
  headers: [gapsbench/operations/symmetric/hash_drbg.hpp]

# A link is 64 wide multiply-adds.
ceiling: {family: ceiling, input: {a: scalar}, output: {c: hash}, chain: 2048, plain_twin: true,
  internal: true, type: "Chain<Config, MultiplyAdds, 1>", headers: [units/ceiling.hpp]}
copy: {family: ceiling, input: {data: blocks}, output: {data: blocks}, internal: true,
  type: "Copy<Config>", copies_only: true}
