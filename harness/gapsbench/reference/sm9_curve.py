"""Names the numbers of SM9's curve, for the code of SM9's schemes."""

from gapsbench.catalog.curves import curves
from gapsbench.reference.pairing_curve import reference_of

SM9 = reference_of(curves()["sm9"])
Q, N, P1, P2 = SM9.q, SM9.n, SM9.p1, SM9.p2
