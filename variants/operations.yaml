# Every operation. Its family is the file in harness/native/units/families/ that registers it; one build
# of a family is a unit.
#
#   input, output   fields and their kinds (gapsbench/inputs/value_types.py). gapsbench/inputs/record_layout.py says how they lie
#                   in the C++ structs.
#   table           the fields that all items share, and from which tables are built beforehand
#   defaults        for fields that a case may leave out. A table's group element is the generator.
#   workloads       the settings of gapsbench/inputs/workload.py that change its work
#   protocol        the round trip of gapsbench/inputs/protocols.py that makes its inputs and checks it
#   chain           too short for a launch: timed as this many dependent links, each feeding its
#                   result to the next one's first field
#   canonical       variants may differ in the output, but not after this operation
#   plain_twin      no identity covers it, so its unit also has NAME/plain, which checks every output
#   library         only this library of baselines/ has it
#   internal        used by the harness, not offered to users

fq.add: {family: field, input: {a: fq, b: fq}, output: {c: fq}, chain: 4096}
fq.mul: {family: field, input: {a: fq, b: fq}, output: {c: fq}, chain: 1024}
fq.sqr: {family: field, input: {a: fq}, output: {c: fq}, chain: 1024}

fq2.add: {family: tower, input: {a: fq2, b: fq2}, output: {c: fq2}, chain: 2048}
fq2.mul: {family: tower, input: {a: fq2, b: fq2}, output: {c: fq2}, chain: 512}
fq2.sqr: {family: tower, input: {a: fq2}, output: {c: fq2}, chain: 512}
fq6.add: {family: tower, input: {a: fq6, b: fq6}, output: {c: fq6}, chain: 2048}
fq6.mul: {family: tower, input: {a: fq6, b: fq6}, output: {c: fq6}, chain: 128}
fq6.sqr: {family: tower, input: {a: fq6}, output: {c: fq6}, chain: 128}
fq12.add: {family: tower, input: {a: fq12, b: fq12}, output: {c: fq12}, chain: 2048}
fq12.mul: {family: tower, input: {a: fq12, b: fq12}, output: {c: fq12}, chain: 64}
fq12.sqr: {family: tower, input: {a: fq12}, output: {c: fq12}, chain: 64}

g1.add: {family: point, input: {a: g1, b: g1}, output: {point: g1}, chain: 1024}
g1.dbl: {family: point, input: {point: g1}, output: {point: g1}, chain: 1024}
g2.add: {family: point, input: {a: g2, b: g2}, output: {point: g2}, chain: 512}
g2.dbl: {family: point, input: {point: g2}, output: {point: g2}, chain: 512}

g1.mul: {family: g1, input: {point: g1, scalar: scalar}, output: {point: g1}}
g2.mul: {family: g2, input: {point: g2, scalar: scalar}, output: {point: g2}}
gt.exp: {family: gt, input: {base: gt, scalar: scalar}, output: {value: gt}}

g1.mul_fixed: {family: g1_fixed, table: {point: g1}, input: {scalar: scalar}, output: {point: g1}}
g2.mul_fixed: {family: g2_fixed, table: {point: g2}, input: {scalar: scalar}, output: {point: g2}}
gt.exp_fixed: {family: gt_fixed, table: {base: gt}, input: {scalar: scalar}, output: {value: gt}}

miller: {family: pairing, input: {g1: g1, g2: g2}, output: {value: fq12}, canonical: final_exp}
final_exp: {family: pairing, input: {value: fq12_unit}, output: {value: gt}}
hard_part: {family: pairing, input: {value: gt}, output: {value: gt}}
pairing: {family: pairing, input: {g1: g1, g2: g2}, output: {value: gt}}

miller_fixed: {family: pairing_fixed, table: {g2: g2}, input: {g1: g1}, output: {value: fq12},
               canonical: final_exp}
pairing_fixed: {family: pairing_fixed, table: {g2: g2}, input: {g1: g1}, output: {value: gt}}

sm3.hash:
  family: hash
  input: {message: message}
  output: {digest: hash}
  workloads: [message_bytes]

# An item is one block. CTR decrypts as it encrypts.
sm4.ecb: &ecb
  family: sm4
  table: {key: block}
  input: {data: blocks}
  output: {data: blocks}
  workloads: [key_per_block]

sm4.ecb_decrypt: *ecb

sm4.ctr:
  family: sm4
  table: {key: block, counter: block}
  input: {data: stream}
  output: {data: stream}

sm9.sign_setup:
  family: g2_keys
  input: {master_key: nonce}
  output: {master_key: secret, master_public: g2_key}

sm9.sign_keygen:
  family: g1_keys
  table: {master_key: secret, hid: hid}
  input: {id: identity}
  output: {key: g1_user_key}
  defaults: {hid: "01"}
  workloads: [id_bytes]

sm9.sign:
  family: sign
  table: {master_public: g2_key, g: derived_g}
  input: {key: g1_user_key, message: message, nonce: nonce}
  output: {h: hash, s: point_received}
  workloads: [fixed_key, message_bytes]
  protocol: signature

sm9.verify:
  family: verify
  table: {master_public: g2_key, g: derived_g, hid: hid}
  input: {id: identity, message: message, h: hash, s: point_received}
  output: {valid: verdict}
  defaults: {hid: "01"}
  workloads: [hit_rate, id_bytes, message_bytes]
  protocol: signature

sm9.enc_setup:
  family: g1_keys
  input: {master_key: nonce}
  output: {master_key: secret, master_public: g1_key}

sm9.enc_keygen:
  family: g2_keys
  table: {master_key: secret, hid: hid}
  input: {id: identity}
  output: {key: g2_user_key}
  defaults: {hid: "03"}
  workloads: [id_bytes]

sm9.encap:
  family: send
  table: {master_public: g1_key, g: derived_g, hid: hid}
  input: {id: identity, nonce: nonce, key_bytes: length}
  output: {key: message, ciphertext: point_received}
  defaults: {hid: "03"}
  workloads: [hit_rate, id_bytes, key_bytes]
  protocol: encapsulation

sm9.decap:
  family: receive
  input: {key: g2_user_key, id: identity, ciphertext: point_received, key_bytes: length}
  output: {key: message}
  workloads: [fixed_key, id_bytes, key_bytes]
  protocol: encapsulation

sm9.encrypt:
  family: send
  table: {master_public: g1_key, g: derived_g, hid: hid}
  input: {id: identity, nonce: nonce, message: message, cipher: cipher}
  output: {ciphertext: ciphertext}
  defaults: {hid: "03", cipher: stream}
  workloads: [hit_rate, id_bytes, message_bytes, cipher]
  protocol: encryption

sm9.decrypt:
  family: receive
  input: {key: g2_user_key, ciphertext: ciphertext, id: identity, cipher: cipher}
  output: {message: message}
  defaults: {cipher: stream}
  workloads: [fixed_key, id_bytes, message_bytes, cipher]
  protocol: encryption

sm9.exch_keygen:
  family: g2_keys
  table: {master_key: secret, hid: hid}
  input: {id: identity}
  output: {key: g2_user_key}
  defaults: {hid: "02"}
  workloads: [id_bytes]

sm9.exch_message:
  family: send
  table: {master_public: g1_key, hid: hid}
  input: {peer_id: identity, nonce: nonce}
  output: {nonce: secret, point: point_received}
  defaults: {hid: "02"}
  workloads: [hit_rate, id_bytes]
  protocol: exchange

sm9.exch_key:
  family: exchange
  table: {master_public: g1_key, g: derived_g}
  input: {role: role, key: g2_user_key, id: identity, nonce: secret, point: g1_key,
          peer_id: identity, peer_point: point_received, peer_confirmation: confirmation,
          key_bytes: length}
  output: {key: message, confirmation: hash, peer_confirmation: hash}
  workloads: [fixed_key, id_bytes, key_bytes]
  protocol: exchange

sm2.fq_mul: {family: ec_field, input: {a: sm2_fq, b: sm2_fq}, output: {c: sm2_fq}, chain: 1024}
sm2.mul: {family: ec_mul, input: {point: sm2_point, scalar: sm2_scalar}, output: {point: sm2_point}}
sm2.mul_fixed: {family: ec_fixed, table: {point: sm2_point}, input: {scalar: sm2_scalar},
                output: {point: sm2_point}}

p256.fq_mul: {family: ec_field, input: {a: p256_fq, b: p256_fq}, output: {c: p256_fq}, chain: 1024}
p256.mul: {family: ec_mul, input: {point: p256_point, scalar: p256_scalar}, output: {point: p256_point}}
p256.mul_fixed: {family: ec_fixed, table: {point: p256_point}, input: {scalar: p256_scalar},
                 output: {point: p256_point}}

sm2.sign:
  family: ec_sign
  input: {key: sm2_signing_key, public: sm2_public, id: sm2_identity, message: message, nonce: nonce}
  output: {r: hash, s: hash}
  defaults: {id: "31323334353637383132333435363738"}
  workloads: [prepared_nonces, id_bytes, message_bytes]
  protocol: sm2

sm2.verify:
  family: ec_verify
  input: {public: sm2_received, id: sm2_identity, message: message, r: hash, s: hash}
  output: {valid: verdict}
  defaults: {id: "31323334353637383132333435363738"}
  workloads: [id_bytes, message_bytes]
  protocol: sm2

ecdsa_sm2.sign:
  family: ec_sign
  input: {key: sm2_secret, digest: digest, nonce: nonce}
  output: {r: hash, s: hash}
  workloads: [prepared_nonces]
  protocol: ecdsa_sm2

ecdsa_sm2.verify:
  family: ec_verify
  input: {public: sm2_received, digest: digest, r: hash, s: hash}
  output: {valid: verdict}
  protocol: ecdsa_sm2

ecdsa_p256.sign:
  family: ec_sign
  input: {key: p256_secret, digest: digest, nonce: nonce}
  output: {r: hash, s: hash}
  workloads: [prepared_nonces]
  protocol: ecdsa_p256

ecdsa_p256.verify:
  family: ec_verify
  input: {public: p256_received, digest: digest, r: hash, s: hash}
  output: {valid: verdict}
  protocol: ecdsa_p256

# A link is 512 machine instructions.
issue.dfma: &issue {family: issue, input: {a: words, b: words}, output: {c: words}, chain: 2048,
                    plain_twin: true}
issue.dadd: *issue
issue.imad: *issue
issue.iadd3: *issue
issue.dfma_dependent: *issue
issue.dadd_dependent: *issue
issue.imad_dependent: *issue
issue.iadd3_dependent: *issue
issue.dfma_dadd: *issue
issue.dfma_imad: *issue
issue.dadd_imad: *issue
issue.dfma_iadd3: *issue
issue.dadd_iadd3: *issue
issue.imad_iadd3: *issue

bn254.pairing: {family: bn254, library: mcl, input: {g1: bn254_g1, g2: bn254_g2},
                output: {value: bn254_gt}}
bn254.g1.mul: {family: bn254, library: mcl, input: {point: bn254_g1, scalar: scalar},
               output: {point: bn254_g1}}
bn254.g2.mul: {family: bn254, library: mcl, input: {point: bn254_g2, scalar: scalar},
               output: {point: bn254_g2}}
bn254.gt.exp: {family: bn254, library: mcl, input: {base: bn254_gt, scalar: scalar},
               output: {value: bn254_gt}}
bn254.g1.mul_fixed: {family: bn254, library: mcl, table: {point: bn254_g1}, input: {scalar: scalar},
                     output: {point: bn254_g1}}
bn254.g2.mul_fixed: {family: bn254, library: mcl, table: {point: bn254_g2}, input: {scalar: scalar},
                     output: {point: bn254_g2}}
bn254.gt.exp_fixed: {family: bn254, library: mcl, table: {base: bn254_gt}, input: {scalar: scalar},
                     output: {value: bn254_gt}}

g1.member: {family: membership, input: {value: g1}, output: {valid: verdict}, internal: true}
g2.member: {family: membership, input: {value: g2}, output: {valid: verdict}, internal: true}
gt.member: {family: membership, input: {value: gt}, output: {valid: verdict}, internal: true}
sm2.member: {family: membership, input: {value: sm2_point}, output: {valid: verdict}, internal: true}
p256.member: {family: membership, input: {value: p256_point}, output: {valid: verdict},
              internal: true}

hash_drbg:
  family: hash
  input: {entropy: message, nonce: message, personalization: message, entropy_reseed: message,
          additional_reseed: message, additional_1: message, additional_2: message}
  output: {returned_bits: drbg_bits}
  internal: true

# A link is 64 wide multiply-adds.
ceiling: {family: ceiling, input: {a: scalar}, output: {c: hash}, chain: 2048, plain_twin: true,
          internal: true}
copy: {family: ceiling, input: {data: blocks}, output: {data: blocks}, internal: true}
