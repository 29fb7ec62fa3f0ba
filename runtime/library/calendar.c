/* Dates. The arithmetic runs natively, so that the solver sees a table and no divisions. */
#include "environment.h"
#include "model.h"
#include "native.h"
#include "text.h"

#define UTC STAND_IN("Local time is UTC.")

enum { DATE_TEXT_SIZE = 26, LONGEST_DATE_TEXT = 64 };

struct date {
    int fields[PLAIT_DATE_FIELDS];
    int is_summer;
    long offset;
    const char* zone;
};

char* tzname[2] = {"UTC", "UTC"};
long timezone;
int daylight;

/* All threads share these, as in glibc. */
static struct date shared_date;
static char shared_date_text[LONGEST_DATE_TEXT];

UTC void tzset(void) {
    consult_variable("TZ");
}

static struct date* break_down(long seconds, struct date* date, const char* zone) {
    if (!PLAIT_PURE(date_field)(seconds, PLAIT_DATE_FIELDS)) {
        __plait_errno = PLAIT_EOVERFLOW;
        return NULL;
    }
    for (int field = 0; field < PLAIT_DATE_FIELDS; field++) {
        date->fields[field] = PLAIT_PURE(date_field)(seconds, field);
    }
    date->is_summer = 0;
    date->offset = 0;
    date->zone = zone;
    return date;
}

struct date* gmtime_r(const long* seconds, struct date* date) {
    return break_down(*seconds, date, "GMT");
}

UTC struct date* localtime_r(const long* seconds, struct date* date) {
    tzset();
    return break_down(*seconds, date, "UTC");
}

struct date* gmtime(const long* seconds) {
    return gmtime_r(seconds, &shared_date);
}

struct date* localtime(const long* seconds) {
    return localtime_r(seconds, &shared_date);
}

/* Four fields from `first` on. Those without a bit in `used` are not read, and may be unset. */
static plait_word packed_fields(const struct date* date, int first, unsigned used) {
    plait_word packed = 0;
    for (int i = 0; i < 4; i++) {
        if (used >> (first + i) & 1) {
            packed |= (plait_word)(unsigned)date->fields[first + i] << 32 * i;
        }
    }
    return packed;
}

/* Bits for the fields of a date. */
enum {
    SECOND = 0x1,
    MINUTE = 0x2,
    HOUR = 0x4,
    DAY = 0x8,
    MONTH = 0x10,
    YEAR = 0x20,
    WEEKDAY = 0x40,
    DAY_OF_YEAR = 0x80,
    MOMENT = SECOND | MINUTE | HOUR | DAY | MONTH | YEAR
};

static long normalise(struct date* date, long shift, const char* zone) {
    long seconds = shift + PLAIT_PURE(date_seconds)(packed_fields(date, 0, MOMENT),
                                                    packed_fields(date, 4, MOMENT));
    return break_down(seconds, date, zone) ? seconds : -1;
}

long timegm(struct date* date) {
    return normalise(date, 0, "GMT");
}

/* glibc takes summer time to be an hour ahead even where there is none. */
UTC long mktime(struct date* date) {
    tzset();
    return normalise(date, (long)__plait_select(date->is_summer > 0, -3600, 0), "UTC");
}

static unsigned fields_used_by(char letter) {
    return is_one_of(letter, "crsSTX") * SECOND | is_one_of(letter, "cMrRsTX") * MINUTE |
           is_one_of(letter, "cHIklpPrRsTX") * HOUR | is_one_of(letter, "cdDeFsx") * DAY |
           is_one_of(letter, "bBcDFhmsx") * MONTH | is_one_of(letter, "cCDFgGsVxyY") * YEAR |
           is_one_of(letter, "aAcgGuUVwW") * WEEKDAY | is_one_of(letter, "gGjUVW") * DAY_OF_YEAR;
}

/* Returns the length of the text so far, of which only `size` bytes are written. */
static size_t put_byte(char* text, size_t size, size_t length, char byte) {
    if (length < size) {
        text[length] = byte;
    }
    return length + 1;
}

static size_t put_conversion(char* text, size_t size, size_t length, plait_word conversion,
                             char letter, const struct date* date) {
    unsigned used = fields_used_by(letter);
    plait_word first = packed_fields(date, 0, used);
    plait_word second = packed_fields(date, 4, used);
    if (letter == 'z') {
        if (date->is_summer < 0) {
            return length;
        }
        first = date->offset;
    }
    char byte;
    for (int i = 0; (byte = PLAIT_PURE(date_byte)(conversion, first, second, i)); i++) {
        length = put_byte(text, size, length, byte);
    }
    return length;
}

UTC size_t strftime(char* text, size_t size, const char* format, const struct date* date) {
    size_t length = 0;
    for (char letter; (letter = *format); format++) {
        if (letter != '%' || !format[1]) {
            length = put_byte(text, size, length, letter);
            continue;
        }
        plait_word conversion = '%';
        int count = 1;
        do {
            letter = *++format;
            conversion |= (plait_word)(unsigned char)letter << 8 * count++;
        } while (is_one_of(letter, "_-^#EO0123456789") && format[1] && count < 8);
        if (count == 8 || (letter == 'Z' && count > 2)) {
            __plait_refusal("this strftime conversion is not modelled: use fewer flags");
        }
        if (letter != 'Z') {
            length = put_conversion(text, size, length, conversion, letter, date);
            continue;
        }
        const char* zone = date->zone;
        if (!zone || !*zone) {
            zone = date->is_summer < 0 ? "" : "UTC";
        }
        for (; *zone; zone++) {
            length = put_byte(text, size, length, *zone);
        }
    }
    return put_byte(text, size, length, 0) <= size ? length : 0;
}

static char* print_date(const struct date* date, char* text, size_t size) {
    if (!date) {
        __plait_errno = PLAIT_EINVAL;
        return NULL;
    }
    size_t length = put_conversion(text, size - 1, 0, PLAIT_ASCTIME_CONVERSION, 'c', date);
    text[__plait_select(length < size, length, size - 1)] = 0;
    if (length >= size) {
        __plait_errno = PLAIT_EOVERFLOW;
        return NULL;
    }
    return text;
}

char* asctime_r(const struct date* date, char* text) {
    return print_date(date, text, DATE_TEXT_SIZE);
}

char* asctime(const struct date* date) {
    return print_date(date, shared_date_text, sizeof shared_date_text);
}

char* ctime_r(const long* seconds, char* text) {
    struct date date;
    return print_date(localtime_r(seconds, &date), text, DATE_TEXT_SIZE);
}

char* ctime(const long* seconds) {
    return print_date(localtime(seconds), shared_date_text, sizeof shared_date_text);
}
