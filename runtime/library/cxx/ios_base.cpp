// The state of a stream.
#include <algorithm>
#include <ios>
#include <utility>

#include "model.hpp"

namespace {

int words_given;

}  // namespace

namespace std {

ios_base::ios_base() noexcept
    : _M_precision(6),
      _M_width(0),
      _M_flags(skipws | dec),
      _M_exception(goodbit),
      _M_streambuf_state(goodbit),
      _M_callbacks(nullptr),
      _M_word_size(_S_local_word_size),
      _M_word(_M_local_word) {}

ios_base::~ios_base() = default;

// The constructor has done it all.
void ios_base::_M_init() noexcept {}

// Registering one is refused, so there are none.
void ios_base::_M_call_callbacks(event) noexcept {}
void ios_base::_M_dispose_callbacks() noexcept {}

void ios_base::_M_move(ios_base& other) noexcept {
    _M_precision = other._M_precision;
    _M_width = other._M_width;
    _M_flags = other._M_flags;
    _M_exception = other._M_exception;
    _M_streambuf_state = other._M_streambuf_state;
    copy_n(other._M_local_word, _S_local_word_size, _M_local_word);
}

void ios_base::_M_swap(ios_base& other) noexcept {
    ios_base spare;
    spare._M_move(other);
    other._M_move(*this);
    _M_move(spare);
}

locale ios_base::imbue(const locale& other) noexcept {
    return other;
}

int ios_base::xalloc() noexcept {
    return __atomic_fetch_add(&words_given, 1, __ATOMIC_RELAXED);
}

ios_base::_Words& ios_base::_M_grow_words(int, bool) {
    __plait_refusal("a stream has only 8 words for iword and pword: use fewer");
}

}  // namespace std
