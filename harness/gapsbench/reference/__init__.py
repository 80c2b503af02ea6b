"""Plain, slow mathematics against which the kernels are checked. It shares no formula with them."""
