# Declares the pairing curves. Each is y^2 = x^3 + b over Fq, with the tower of fields
# Fq2 = Fq[u], Fq6 = Fq2[v] and Fq12 = Fq6[w], where v^3 = xi and w^2 = v.
#
#   title       The curve's name in tables and messages.
#   family      bn or bls12, whose polynomials in t give the prime q and the groups' order N.
#   t           The family's parameter, of either sign.
#   b           The constant of the curve's equation.
#   u_squared   The square of u: a small negative number that is no square in Fq.
#   xi_minus_u  xi is this small number plus u. It is neither a square nor a cube in Fq2.
#   twist       G2 lies on y^2 = x^3 + b xi for m, and on y^2 = x^3 + b / xi for d.
#   gt_order    The order in which an element of Fq12 is written, by the powers of w:
#               over_fq6 (the default) is 5, 3, 1, 4, 2, 0, and over_fq4 is 5, 2, 4, 1, 3, 0.
#   g1, g2      The generators, in hex: x and y of G1's, and x1, x0, y1 and y0 of G2's.

# GM/T 0044.5-2016.
sm9:
  title: SM9
  family: bn
  t: 0x600000000058f98a
  b: 5
  u_squared: -2
  xi_minus_u: 0
  twist: m
  gt_order: over_fq4
  g1:
    - "93de051d62bf718ff5ed0704487d01d6e1e4086909dc3280e8c4e4817c66dddd"
    - "21fe8dda4f21e607631065125c395bbc1c1c00cbfa6024350c464cd70a3ea616"
  g2:
    - "85aef3d078640c98597b6027b441a01ff1dd2c190f5e93c454806c11d8806141"
    - "3722755292130b08d2aab97fd34ec120ee265948d19c17abf9b7213baf82d65b"
    - "17509b092e845c1266ba0d262cbee6ed0736a96fa347c8bd856dc76b84ebeb96"
    - "a7cf28d519be3da65f3170153d278ff247efba98a71a08116215bba5c999a7c7"

# Ethereum's alt_bn128, with the generators of EIP-197.
bn254:
  title: BN254
  family: bn
  t: 4965661367192848881
  b: 3
  u_squared: -1
  xi_minus_u: 9
  twist: d
  g1: ["1", "2"]
  g2:
    - "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"
    - "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"
    - "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"
    - "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa"

# The generators are those of the IETF's draft on pairing-friendly curves.
bls12_381:
  title: BLS12-381
  family: bls12
  t: -0xd201000000010000
  b: 4
  u_squared: -1
  xi_minus_u: 1
  twist: m
  g1:
    - "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
    - "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1"
  g2:
    - "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
    - "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8"
    - "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be"
    - "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801"
