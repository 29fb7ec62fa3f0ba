/* `lgamma` is not pure: it leaves the sign of the gamma function in a global. */
int signgam;

/* The sign is negative at -0, and between the negative integers whose lower one is odd. */
#define LOG_GAMMA(type, suffix)                                                                \
    type __plait_pure_lgamma##suffix(type value);                                              \
    type floor##suffix(type value);                                                            \
    type fmod##suffix(type dividend, type divisor);                                            \
                                                                                               \
    type lgamma##suffix(type value) {                                                          \
        type lower = floor##suffix(value);                                                     \
        _Bool is_negative = ((value < 0) & (lower != value) & (fmod##suffix(lower, 2) != 0)) | \
                            ((value == 0) & (1 / value < 0));                                  \
        signgam = 1 - 2 * is_negative;                                                         \
        return __plait_pure_lgamma##suffix(value);                                             \
    }

LOG_GAMMA(float, f)
LOG_GAMMA(double, )
LOG_GAMMA(long double, l)
