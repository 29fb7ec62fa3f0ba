// Linked into the runtime by the `sanitize` preset.

/// Called before each function that does not return, to clear the red zones of the frames that an
/// exception would unwind. AddressSanitizer cannot do that on a fiber's stack, and would write a
/// warning in every run. Nothing is lost, because the runtime never unwinds: it ends the process,
/// or leaves the fiber for good.
extern "C" [[gnu::visibility("hidden")]] void __asan_handle_no_return() {}
