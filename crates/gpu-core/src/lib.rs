//! Open a device, make buffers, dispatch a kernel, read back and time it.
