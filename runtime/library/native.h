/* The pure helpers of formatting.cpp and calendar.cpp in runtime/native, which are uninterpreted
 * for the solver. */
#pragma once

/* A model's call to `__plait_pure_NAME` runs the symbol NAME. */
#ifdef __cplusplus
#define PLAIT_PURE(name) plait_##name
extern "C" {
#else
#define PLAIT_PURE(name) __plait_pure_plait_##name
#endif

/* A printf conversion of a number is its letter and these flags. */
enum {
    PLAIT_LETTER_MASK = 0xff,
    PLAIT_FLAG_LEFT = 0x100,
    PLAIT_FLAG_PLUS = 0x200,
    PLAIT_FLAG_SPACE = 0x400,
    PLAIT_FLAG_ALTERNATE = 0x800,
    PLAIT_FLAG_ZERO = 0x1000,
    PLAIT_FLAG_LONG_DOUBLE = 0x2000
};

/* In the order of their bits. */
#define PLAIT_FLAG_LETTERS "-+ #0"

/* `bits` are those of a long, a double or a long double. A negative precision is none. */
int PLAIT_PURE(format_length)(int conversion, int width, int precision, unsigned __int128 bits);
char PLAIT_PURE(format_byte)(int conversion, int width, int precision, unsigned __int128 bits,
                             int index);

/* What `parse_real` reports. */
enum { PLAIT_PARSED_LENGTH, PLAIT_PARSED_OUT_OF_RANGE, PLAIT_PARSED_BITS };

/* Reads a floating-point number of `size` bytes from 48 bytes of text, 16 to a word. */
unsigned __int128 PLAIT_PURE(parse_real)(int report, int size, unsigned __int128 first,
                                         unsigned __int128 second, unsigned __int128 third);

/* A byte of the host's text for an error number, up to its terminator. */
char PLAIT_PURE(error_byte)(int error, int index);

unsigned long PLAIT_PURE(hash)(unsigned long number);

/* A date has the first eight ints of a `struct tm`, four to a word. */
enum { PLAIT_DATE_FIELDS = 8, PLAIT_ASCTIME_CONVERSION = 1 };

/* One field of the date in UTC. The field after the last says whether there is such a date. */
int PLAIT_PURE(date_field)(long seconds, int field);
long PLAIT_PURE(date_seconds)(unsigned __int128 first, unsigned __int128 second);
/* A byte of what a strftime conversion prints, or 0 at the end. For %z, `first` is the offset. */
char PLAIT_PURE(date_byte)(unsigned __int128 conversion, unsigned __int128 first,
                           unsigned __int128 second, int index);

#ifdef __cplusplus
}
#endif
