# A pairing curve, whose name is that of this file. These are the parameters of BLS12-377.
# The curve is y^2 = x^3 + b over Fq, with Fq2 = Fq[u], Fq6 = Fq2[v] and Fq12 = Fq6[w], where
# v^3 = xi and w^2 = v.

family: bls12  # bn or bls12, whose polynomials in t give the prime q and the groups' order N.
t: 0x8508c00000000001  # It may be negative.
b: 1
u_squared: -5  # A small negative number that is no square in Fq.
xi_minus_u: 0  # xi is this small number plus u. It is neither a square nor a cube in Fq2.
twist: d  # G2 lies on y^2 = x^3 + b xi for m, and on y^2 = x^3 + b / xi for d.

# The generators are derived, unless you give them in hex:
# g1: [x, y]
# g2: [x1, x0, y1, y0]
