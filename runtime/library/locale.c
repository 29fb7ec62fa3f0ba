/* The "C" locale. */
#include "environment.h"
#include "model.h"

#define ONE_LOCALE STAND_IN("The only locale is \"C\".")

#define LC_GLOBAL_LOCALE ((void*)-1)

enum { LC_NUMERIC = 1, LC_TIME, LC_MONETARY = 4, LC_MESSAGES, LC_ALL, LC_CATEGORIES = 13 };
enum { LC_ALL_MASK = (1 << LC_CATEGORIES) - 1 - (1 << LC_ALL), CODESET = 14, CRNCYSTR = 15 };
enum { NOT_AVAILABLE = 127 };

int strcmp(const char* left, const char* right);

/* Its address is the handle of the locale. */
static const char c_locale;

static _Thread_local void* current_locale = LC_GLOBAL_LOCALE;

ONE_LOCALE static _Bool finds_locale(const char* name) {
    if (!*name) {
        consult_variable("LC_ALL");
    } else if (strcmp(name, "C") != 0 && strcmp(name, "POSIX") != 0) {
        __plait_errno = PLAIT_ENOENT;
        return 0;
    }
    return 1;
}

char* setlocale(int category, const char* name) {
    if ((unsigned)category >= LC_CATEGORIES) {
        __plait_errno = PLAIT_EINVAL;
        return NULL;
    }
    return !name || finds_locale(name) ? "C" : NULL;
}

void* newlocale(int categories, const char* name) {
    if (!name || (categories != 1 << LC_ALL && (categories & ~LC_ALL_MASK))) {
        __plait_errno = PLAIT_EINVAL;
        return NULL;
    }
    return categories == 0 || finds_locale(name) ? (void*)&c_locale : NULL;
}

void* duplocale(void) {
    return (void*)&c_locale;
}

void freelocale(void) {}

void* uselocale(void* locale) {
    void* old = current_locale;
    if (locale) {
        current_locale = locale;
    }
    return old;
}

void* localeconv(void) {
    static const struct {
        const char* texts[10];
        char numbers[14];
    } conventions = {{".", "", "", "", "", "", "", "", "", ""}, {[0 ... 13] = NOT_AVAILABLE}};
    return (void*)&conventions;
}

/* Behind MB_CUR_MAX. */
size_t __ctype_get_mb_cur_max(void) {
    return 1;
}

static const char* time_item(unsigned index) {
    static const char* const items[] = {"Sun",
                                        "Mon",
                                        "Tue",
                                        "Wed",
                                        "Thu",
                                        "Fri",
                                        "Sat",
                                        "Sunday",
                                        "Monday",
                                        "Tuesday",
                                        "Wednesday",
                                        "Thursday",
                                        "Friday",
                                        "Saturday",
                                        "Jan",
                                        "Feb",
                                        "Mar",
                                        "Apr",
                                        "May",
                                        "Jun",
                                        "Jul",
                                        "Aug",
                                        "Sep",
                                        "Oct",
                                        "Nov",
                                        "Dec",
                                        "January",
                                        "February",
                                        "March",
                                        "April",
                                        "May",
                                        "June",
                                        "July",
                                        "August",
                                        "September",
                                        "October",
                                        "November",
                                        "December",
                                        "AM",
                                        "PM",
                                        "%a %b %e %H:%M:%S %Y",
                                        "%m/%d/%y",
                                        "%H:%M:%S",
                                        "%I:%M:%S %p"};
    return index < sizeof items / sizeof *items ? items[index] : NULL;
}

/* An item is its category, and below that an index. */
ONE_LOCALE const char* nl_langinfo(int item) {
    switch (item) {
        case CODESET: return "ANSI_X3.4-1968";
        case LC_NUMERIC << 16: return ".";
        case LC_NUMERIC << 16 | 1:
        case LC_NUMERIC << 16 | 2: return "";
        case LC_MONETARY << 16 | CRNCYSTR: return "-";
        case LC_MESSAGES << 16: return "^[yY]";
        case LC_MESSAGES << 16 | 1: return "^[nN]";
        default: break;
    }
    const char* text = time_item((unsigned)item - (LC_TIME << 16));
    if (!text) {
        __plait_refusal("this item of nl_langinfo is not modelled: define nl_langinfo in the test");
    }
    return text;
}
